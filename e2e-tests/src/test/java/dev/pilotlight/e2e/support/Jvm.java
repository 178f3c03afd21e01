package dev.pilotlight.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Builds the command line of a child JVM. */
public final class Jvm {
  public static final Path WORKLOADS = Project.ROOT.resolve("e2e-tests/target/test-classes");

  private final List<String> command = new ArrayList<>();
  private final Map<String, String> variables = new HashMap<>();
  private String classPath =
      WORKLOADS + ":" + WORKLOADS.resolveSibling("classes") + ":" + Project.API;

  public Jvm(Path java) {
    command.add(java.toString());
  }

  public static Jvm on(int jdk) {
    return new Jvm(Tools.java(jdk));
  }

  public Jvm agent(String arguments) {
    return flags(Project.agentFlag(arguments));
  }

  /** Makes a class of the tests a Java agent. */
  public Jvm agentOf(Class<?> premain, String arguments) throws IOException {
    Path jar = WORKLOADS.resolveSibling(premain.getSimpleName() + ".jar");
    String manifest =
        "Manifest-Version: 1.0\nPremain-Class: "
            + premain.getName()
            + "\nCan-Redefine-Classes: true\n";
    new JarOutputStream(
            Files.newOutputStream(jar),
            new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8))))
        .close();
    return flags("-javaagent:" + jar + "=" + arguments);
  }

  public Jvm flags(String... flags) {
    command.addAll(List.of(flags));
    return this;
  }

  /** Runs the JVM through another program, such as a sandbox. */
  public Jvm under(List<String> wrapper) {
    command.addAll(0, wrapper);
    return this;
  }

  /** Runs the JVM in a mount namespace of its own, after these shell commands. */
  public Jvm afterMounting(String commands) {
    return under(
        List.of(
            Tools.program("unshare").toString(),
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            commands + " && exec \"$@\"",
            "sh"));
  }

  /** An empty value leaves it unset. */
  public Jvm variable(String name, Object value) {
    variables.compute(name, (key, old) -> value.equals("") ? null : value.toString());
    return this;
  }

  public Jvm sendingTo(Sink sink) {
    return variable("OTEL_EXPORTER_OTLP_ENDPOINT", sink.url())
        .variable("OTEL_EXPORTER_OTLP_PROTOCOL", sink.protocol());
  }

  public Jvm withWhiteBox() throws IOException {
    Path boot = Project.ROOT.resolve("e2e-tests/target/whitebox");
    Path type = Path.of("jdk/test/whitebox/WhiteBox.class");
    Files.createDirectories(boot.resolve(type).getParent());
    Files.copy(WORKLOADS.resolve(type), boot.resolve(type), StandardCopyOption.REPLACE_EXISTING);
    return flags("-XX:+UnlockDiagnosticVMOptions", "-XX:+WhiteBoxAPI", "-Xbootclasspath/a:" + boot);
  }

  /** Gives the workload the libraries that the tests have. */
  public Jvm withTestLibraries() {
    classPath += ":" + System.getProperty("java.class.path");
    return this;
  }

  public Child start(Class<?> workload, Object... arguments) throws IOException {
    return flags("-cp", classPath, workload.getName()).launch(arguments);
  }

  public Child startJar(Path jar, Object... arguments) throws IOException {
    return flags("-jar", jar.toString()).launch(arguments);
  }

  private Child launch(Object... arguments) throws IOException {
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new Child(command, variables);
  }
}
