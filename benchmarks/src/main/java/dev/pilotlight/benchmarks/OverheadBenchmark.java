package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.benchmarks.workloads.Workload;
import java.io.IOException;
import java.util.EnumMap;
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
            Map<Profiler, Round.Result> results =
                Round.run(jdk, workload, profilers, seconds, options.number("load", 1));
            compare(results, workload, comparison);
            compareParts(results, comparison);
          }
          System.out.println("JDK " + jdk + ", " + Options.nameOf(workload));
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
  }

  /**
   * The agent's threads plus its samples, whose walks the engine times. Pyroscope has the same
   * engine, so its samples cost what Pilotlight's do at the same intervals.
   */
  private static void compareParts(Map<Profiler, Round.Result> round, Comparison comparison) {
    Round.Result twin = round.get(Profiler.SAME_INTERVALS);
    if (twin == null) {
      return;
    }
    double twinsSamples = twin.perSecond(Contestant.Usage::estimatedMillis) - threadMillis(twin);
    Map<Profiler, Round.Result> known = new EnumMap<>(round);
    known.values().removeIf(result -> result.gauges().isEmpty());
    Round.Result pyroscope = requireNonNull(round.get(Profiler.PYROSCOPE));
    known.put(Profiler.PYROSCOPE, pyroscope);
    Map<Profiler, Double> parts = new EnumMap<>(Map.of(Profiler.NONE, 0.0));
    Map<Profiler, Double> rates = new EnumMap<>(parts);
    known.forEach(
        (profiler, result) -> {
          parts.put(profiler, result.perSecond(Contestant.Usage::estimatedMillis));
          rates.put(
              profiler,
              result.perSecond(Contestant.Usage::allocatedBytes)
                  / result.gauges().getOrDefault("alloc.interval", 524_288.0));
        });
    parts.put(Profiler.PYROSCOPE, threadMillis(pyroscope) + twinsSamples);
    comparison.added("by parts: the agent's threads plus its samples, ms/s", parts, value -> value);
    comparison.added("allocation samples a second", rates, value -> value);
  }

  private static double threadMillis(Round.Result result) {
    return result.perSecond(
        usage -> usage.threadMillis().getOrDefault(ThreadTimes.Role.AGENT, 0.0));
  }
}
