package dev.pilotlight.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Data flows one way: sources, aggregate, output, exporter. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.pilotlight");
  private static final String[] SOURCES = {
    "..agent.sampling..",
    "..agent.gc..",
    "..agent.heap..",
    "..agent.snapshot..",
    "..agent.threads..",
    "..agent.context.."
  };

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.pilotlight.(*).(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theExporterKnowsNothingOfTheAgent() {
    noClasses()
        .that()
        .resideInAPackage("..exporter..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..agent..", "java.lang.management..")
        .check(CLASSES);
  }

  @Test
  void aggregationKnowsNoSource() {
    noClasses()
        .that()
        .resideInAnyPackage("..agent.aggregate..", "..agent.jvm..", "..agent.config..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(SOURCES)
        .check(CLASSES);
  }

  @Test
  void onlyTheOutputStageExports() {
    noClasses()
        .that()
        .resideInAnyPackage(SOURCES)
        .or()
        .resideInAPackage("..agent.aggregate..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..agent.output..",
            "..exporter.delivery..",
            "..exporter.encoding..",
            "io.opentelemetry..")
        .check(CLASSES);
  }

  @Test
  void onlySamplingKnowsTheEngine() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..agent.sampling..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("one..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideOutsideOfPackages("..agent.sampling..", "..agent.jfr..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..agent.jfr..")
        .check(CLASSES);
  }

  @Test
  void nothingWritesToStdout() {
    noClasses().should().accessField(System.class, "out").check(CLASSES);
  }
}
