package dev.pilotlight.benchmarks;

import dev.pilotlight.benchmarks.workloads.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** What each profiler adds to a JVM that works at a fixed rate. Linux only. */
final class OverheadBenchmark {
  private OverheadBenchmark() {}

  static void run(Options options) throws IOException, InterruptedException {
    List<Profiler> profilers = options.profilers();
    // A whole number of every agent's windows.
    int seconds = options.number("seconds", 60) / 10 * 10;
    for (int jdk : options.jdks(17, 25)) {
      for (Workload workload : options.workloads()) {
        if (workload.runsOn(jdk)) {
          Comparison comparison = new Comparison();
          for (int round = 0; round < options.number("rounds", 3); round++) {
            compare(
                Round.run(jdk, workload, profilers, seconds),
                workload,
                comparison);
          }
          System.out.printf("JDK %d, %s%n", jdk, Options.nameOf(workload));
          comparison.print();
        }
      }
    }
  }

  private static void compare(
      Map<Profiler, Round.Result> round, Workload workload, Comparison comparison) {
    comparison.absolute(
        "process CPU, ms/s", round, result -> result.perSecond(Contestant.Usage::processMillis));
    comparison.added(
        "added process CPU, ms/s",
        round,
        result -> result.perSecond(Contestant.Usage::processMillis));
    for (ThreadTimes.Role role : ThreadTimes.Role.values()) {
      comparison.added(
          "of that, in " + Options.nameOf(role) + " threads",
          round,
          result -> result.perSecond(usage -> usage.threadMillis().getOrDefault(role, 0.0)));
    }
    comparison.absolute(
        "allocated, MB/s",
        round,
        result -> result.perSecond(Contestant.Usage::allocatedBytes) / 1e6);
    comparison.added("added resident memory, MiB", round, result -> result.after().residentMib());
    comparison.added(
        "the agent's garbage, kB/s",
        round,
        result -> result.perSecond(Contestant.Usage::garbageBytes) / 1e3);
    comparison.added(
        "sent, kB each 10 s", round, result -> result.perSecond(Contestant.Usage::sentBytes) / 100);
    if (workload == Workload.SERVICE) {
      comparison.absolute("p50, us", round, result -> result.latency().median());
      comparison.absolute("p99, us", round, result -> result.latency().quantile(0.99));
      comparison.absolute("p99.9, us", round, result -> result.latency().quantile(0.999));
    }
    round.forEach(
        (p, r) -> {
          if (!r.gauges().isEmpty()) System.out.println(p + " " + r.gauges());
        });
  }
}
