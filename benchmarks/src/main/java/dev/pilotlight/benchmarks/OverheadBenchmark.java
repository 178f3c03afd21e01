package dev.pilotlight.benchmarks;

import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each agent adds to a JVM that works at a fixed rate. Linux only. */
final class OverheadBenchmark {
  private static final List<Profiler> AGENTS =
      List.of(Profiler.PILOTLIGHT, Profiler.PILOTLIGHT_SAME_KINDS, Profiler.PYROSCOPE);

  /** A run, after it has warmed up and at its end. */
  private record Run(Usage warm, Usage end) {}

  private final int warmSeconds;

  /** A whole number of every agent's windows. */
  private final int measuredSeconds;

  private OverheadBenchmark(int warmSeconds, int measuredSeconds) {
    this.warmSeconds = warmSeconds;
    this.measuredSeconds = measuredSeconds;
  }

  static void run(List<String> arguments) throws IOException, InterruptedException {
    boolean quick = arguments.contains("quick");
    OverheadBenchmark benchmark =
        quick ? new OverheadBenchmark(15, 10) : new OverheadBenchmark(60, 60);
    for (int jdk : Benchmarks.jdks(arguments, 17, 25)) {
      for (String work : List.of("allocation", "javac")) {
        System.out.printf("JDK %d, %s%n", jdk, work);
        benchmark.compare(jdk, work, quick ? 2 : 5);
      }
    }
  }

  private void compare(int jdk, String work, int rounds) throws IOException, InterruptedException {
    Map<String, Map<Profiler, Readings>> table = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      Run bare = measure(jdk, work, Profiler.NONE);
      for (Profiler agent : AGENTS) {
        added(measure(jdk, work, agent), bare)
            .forEach(
                figure ->
                    table
                        .computeIfAbsent(figure.getKey(), name -> new LinkedHashMap<>())
                        .computeIfAbsent(agent, same -> new Readings())
                        .add(figure.getValue()));
      }
    }
    table.forEach(
        (figure, byAgent) -> {
          System.out.println("  " + figure);
          byAgent.forEach(
              (agent, readings) ->
                  System.out.printf("    %-22s %s%n", agent, readings.summary("%.1f")));
        });
  }

  private List<Map.Entry<String, Double>> added(Run run, Run bare) {
    Set<String> jvms = bare.end().threadMillis().keySet();
    double warmUpMillis = run.warm().cpuMillis() - bare.warm().cpuMillis();
    return List.of(
        Map.entry("added CPU while warming up, ms", warmUpMillis),
        Map.entry(
            "added CPU afterwards, ms/s",
            (run.end().cpuMillis() - bare.end().cpuMillis() - warmUpMillis) / measuredSeconds),
        Map.entry(
            "CPU of the agent's threads afterwards, ms/s",
            (run.end().millisOfThreadsOtherThan(jvms) - run.warm().millisOfThreadsOtherThan(jvms))
                / measuredSeconds),
        Map.entry("added resident memory, MiB", run.end().residentMib() - bare.end().residentMib()),
        Map.entry(
            "sent, kB per 10 s",
            (double) (run.end().sentBytes() - run.warm().sentBytes()) / 100 / measuredSeconds));
  }

  private Run measure(int jdk, String work, Profiler profiler)
      throws IOException, InterruptedException {
    Path folder = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/work"));
    try (ByteSink sink = new ByteSink()) {
      List<String> flags = new ArrayList<>(profiler.flags(sink));
      flags.addAll(List.of("-XX:+UseG1GC", "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"));
      try (Child child = Benchmarks.start(jdk, flags, SteadyWork.class, work, folder)) {
        Thread.sleep(1_000L * warmSeconds);
        Usage warm = Usage.of(child.process(), sink);
        Thread.sleep(1_000L * measuredSeconds);
        Run run = new Run(warm, Usage.of(child.process(), sink));
        child.terminate();
        return run;
      }
    }
  }
}
