package dev.pilotlight.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.benchmarks.SwitchedService.Turn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The service's latency with the agent on and off. Two JVMs compile it differently, and a machine's
 * speed drifts, each by more than the agent adds. So two JVMs serve at once, one with the agent on
 * and one with it off, and then they swap: both errors cancel.
 */
final class LatencyBenchmark {
  /** Settings take effect as a window closes, and a young agent restarts its recording. */
  private static final int SWITCH_SECONDS = 12;

  private static final List<Double> PERCENTILES = List.of(50.0, 90.0, 99.0, 99.9);

  private LatencyBenchmark() {}

  static void run(Options options) throws IOException {
    int seconds = options.number("seconds", 20);
    for (int jdk : options.jdks(17, 25)) {
      try (SwitchedService first = new SwitchedService(jdk, options.settings());
          SwitchedService second = new SwitchedService(jdk, options.settings())) {
        List<List<Turn>> rounds = new ArrayList<>();
        swap(first, second, true);
        for (int round = 0; round < options.number("rounds", 12); round++) {
          List<Turn> before = load(first, second, seconds);
          swap(first, second, round % 2 == 1);
          List<Turn> turns =
              Stream.concat(before.stream(), load(first, second, seconds).stream()).toList();
          if (turns.stream().anyMatch(turn -> turn.sent() != turn.enabled())) {
            throw new IllegalStateException("an agent did not switch in time");
          }
          rounds.add(turns);
        }
        PERCENTILES.forEach(percentile -> print(jdk, percentile, rounds));
      }
    }
  }

  private static void swap(SwitchedService first, SwitchedService second, boolean firstIsOn)
      throws IOException {
    first.enable(firstIsOn);
    second.enable(!firstIsOn);
    load(first, second, SWITCH_SECONDS);
  }

  /** Each has a caller of its own, and its requests fall between the other's. */
  private static List<Turn> load(SwitchedService first, SwitchedService second, int seconds) {
    long startNanos = System.nanoTime() + SECONDS.toNanos(1) / 100;
    CompletableFuture<Turn> other =
        CompletableFuture.supplyAsync(
            () -> second.load(startNanos + SwitchedService.REQUEST_PERIOD_NANOS / 2, seconds),
            work -> new Thread(work).start());
    return List.of(first.load(startNanos, seconds), other.join());
  }

  private static void print(int jdk, double percentile, List<List<Turn>> rounds) {
    Readings off = new Readings();
    Readings on = new Readings();
    Readings ratios = new Readings();
    for (List<Turn> round : rounds) {
      double without = geometricMean(round, false, percentile);
      double with = geometricMean(round, true, percentile);
      off.add(without);
      on.add(with);
      ratios.add(with / without);
    }
    System.out.printf(
        Locale.ROOT,
        "JDK %d, p%s: off %s us, on %s us, ratio %s%n",
        jdk,
        percentile,
        off.summary("%.0f"),
        on.summary("%.0f"),
        ratios.summary("%.3f"));
  }

  private static double geometricMean(List<Turn> round, boolean enabled, double percentile) {
    return Math.exp(
        round.stream()
            .filter(turn -> turn.enabled() == enabled)
            .mapToDouble(turn -> Math.log(turn.micros().quantile(percentile / 100)))
            .average()
            .orElseThrow());
  }
}
