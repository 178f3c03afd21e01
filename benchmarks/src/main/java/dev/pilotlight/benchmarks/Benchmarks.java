package dev.pilotlight.benchmarks;

import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The entry point of scripts/benchmark. Run it from the project's root. */
public final class Benchmarks {
  private interface Benchmark {
    void run(Options options) throws Exception;
  }

  private static final Map<String, Benchmark> BY_NAME = new TreeMap<>();

  static {
    BY_NAME.put("startup", StartupBenchmark::run);
    BY_NAME.put("overhead", OverheadBenchmark::run);
    BY_NAME.put("conversion", ConversionBenchmark::run);
    BY_NAME.put("latency", LatencyBenchmark::run);
    BY_NAME.put("fidelity", FidelityBenchmark::run);
    BY_NAME.put("g1-log", G1LogBenchmark::run);
    BY_NAME.put("snapshots", SnapshotBenchmark::run);
    BY_NAME.put("probes", ProbeBenchmark::run);
    BY_NAME.put("spans", SpanBenchmark::run);
    BY_NAME.put("census", CensusBenchmark::run);
    BY_NAME.put("report", ReportBenchmark::run);
  }

  private Benchmarks() {}

  public static void main(String[] arguments) throws Exception {
    Benchmark benchmark = arguments.length == 0 ? null : BY_NAME.get(arguments[0]);
    if (benchmark == null) {
      System.err.println(
          "usage: scripts/benchmark " + String.join("|", BY_NAME.keySet()) + " " + Options.USAGE);
      System.exit(2);
    } else {
      benchmark.run(new Options(List.of(arguments).subList(1, arguments.length)));
    }
  }

  /** Makes an empty folder among the build's files. */
  static Path folder() throws IOException {
    return Files.createTempDirectory(
        Files.createDirectories(Project.ROOT.resolve("benchmarks/target/work")), "");
  }

  /** Starts a class of this jar in a JVM of its own. */
  static Child start(int jdk, List<String> flags, Class<?> main, Object... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(java(jdk)));
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new Child(command, Map.of());
  }

  static String java(int jdk) {
    return Project.java(jdk)
        .orElseThrow(() -> new IllegalStateException("set JDK" + jdk + "_HOME"))
        .toString();
  }
}
