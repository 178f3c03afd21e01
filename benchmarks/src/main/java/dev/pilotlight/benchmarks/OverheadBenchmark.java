package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.benchmarks.workloads.Workload;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What each profiler adds to a JVM that works at a fixed rate. Linux only. */
final class OverheadBenchmark {
  private OverheadBenchmark() {}

  static void run(Options options) throws IOException, InterruptedException {
    List<Profiler> profilers = options.profilers();
    // A whole number of every agent's windows.
    int seconds = options.number("seconds", 60) / 10 * 10;
    for (int jdk : options.jdks(17, 25)) {
      Map<Workload, SampleCost> costs = new EnumMap<>(Workload.class);
      for (Workload workload : options.workloads()) {
        if (workload.runsOn(jdk)) {
          Comparison comparison = new Comparison();
          // The others' work is not on one thread, and their stacks are no deeper than javac's.
          SampleCost cost =
              costs.computeIfAbsent(
                  workload == Workload.ALLOCATION ? workload : Workload.JAVAC,
                  like -> SampleCost.of(jdk, like));
          for (int round = 0; round < options.number("rounds", 3); round++) {
            Map<Profiler, Round.Result> results =
                Round.run(jdk, workload, profilers, seconds, options.number("load", 1));
            compare(results, workload, comparison);
            compareParts(results, cost, comparison);
          }
          System.out.printf(
              Locale.ROOT,
              "JDK %d, %s; an allocation sample costs %.1f us, and a signal %.1f us%n",
              jdk,
              Options.nameOf(workload),
              cost.allocationMicros(),
              cost.signalMicros());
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

  /** For the profilers that share the engine, and whose number of samples is known. */
  private static void compareParts(
      Map<Profiler, Round.Result> round, SampleCost cost, Comparison comparison) {
    Map<Profiler, Double> parts = new EnumMap<>(Profiler.class);
    Map<Profiler, Double> estimates = new EnumMap<>(Profiler.class);
    Map<Profiler, Double> rates = new EnumMap<>(Profiler.class);
    round.forEach(
        (profiler, result) -> {
          Map<String, Double> gauges = result.gauges();
          double allocations =
              result.perSecond(Contestant.Usage::allocatedBytes)
                  / gauges.getOrDefault("alloc.interval", 524_288.0);
          double signals =
              Math.max(
                  result.perSecond(Contestant.Usage::processMillis)
                      / 1e3
                      / gauges.getOrDefault("cpu.interval", 0.01),
                  gauges.getOrDefault("samples.taken", 0.0) - allocations);
          double threadMillis =
              result.perSecond(
                  usage -> usage.threadMillis().getOrDefault(ThreadTimes.Role.AGENT, 0.0));
          if (profiler == Profiler.NONE) {
            parts.put(profiler, threadMillis);
            estimates.put(profiler, 0.0);
            rates.put(profiler, 0.0);
          } else if (!gauges.isEmpty()
              || profiler == Profiler.PYROSCOPE
              || profiler == Profiler.ASYNC_PROFILER) {
            parts.put(
                profiler,
                threadMillis
                    + (allocations * cost.allocationMicros() + signals * cost.signalMicros())
                        / 1e3);
            rates.put(profiler, allocations);
          }
          if (!gauges.isEmpty()) {
            estimates.put(profiler, 1e3 * gauges.getOrDefault("cpu.cost", Double.NaN));
          }
        });
    comparison.added(
        "by parts: samples times their cost, plus the agent's threads, ms/s",
        parts,
        value -> value);
    estimates.put(Profiler.PYROSCOPE, requireNonNull(parts.get(Profiler.PYROSCOPE)));
    comparison.added(
        "the same, with Pilotlight's own estimate of its last window", estimates, value -> value);
    comparison.added("allocation samples a second", rates, value -> value);
  }
}
