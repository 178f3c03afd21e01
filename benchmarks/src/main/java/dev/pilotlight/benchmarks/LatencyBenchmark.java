package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.benchmarks.workloads.Workload;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.OrdersLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * The service's latency with the agent on and off, in turn, in one JVM. Two JVMs compile it so
 * differently that their p99 differs by more than the agent adds.
 */
final class LatencyBenchmark {
  private static final int REQUESTS_PER_SECOND = 300;
  private static final int WARM_UP_SECONDS = 60;

  /** Settings take effect as a window closes. */
  private static final int SWITCH_SECONDS = 12;

  private static final List<Double> PERCENTILES = List.of(50.0, 99.0, 99.9);

  private LatencyBenchmark() {}

  static void run(Options options) throws IOException {
    for (int jdk : options.jdks(17, 25)) {
      Path settings = Benchmarks.folder().resolve("settings.txt");
      try (ByteSink sink = new ByteSink();
          Child service =
              Contestant.start(
                  jdk,
                  Profiler.pilotlight("settings.file=" + settings, sink),
                  Workload.SERVICE,
                  System.nanoTime(),
                  Contestant.STEP_NANOS)) {
        OrdersLoad.run(service, Duration.ofSeconds(WARM_UP_SECONDS));
        Map<Boolean, List<Readings>> turns =
            Map.of(true, new ArrayList<>(), false, new ArrayList<>());
        for (int turn = 0; turn < 2 * options.number("rounds", 12); turn++) {
          // On, off, off, on: a drift then favours neither.
          boolean on = turn % 4 == 0 || turn % 4 == 3;
          if (turn % 2 == 1 || turn == 0) {
            Files.writeString(settings, "enabled=" + on);
            load(service, SWITCH_SECONDS);
          }
          long sentBytes = sink.bytes();
          requireNonNull(turns.get(on)).add(load(service, options.number("seconds", 20)));
          if ((sink.bytes() > sentBytes) != on) {
            throw new IllegalStateException("the agent did not switch in time");
          }
        }
        print(jdk, requireNonNull(turns.get(true)), requireNonNull(turns.get(false)));
      }
    }
  }

  /**
   * Returns microseconds from when each request was due, so that a stall counts for all that it
   * delays.
   */
  private static Readings load(Child service, int seconds) {
    Readings micros = new Readings();
    String port = service.text("port");
    long startNanos = System.nanoTime();
    for (int request = 0; request < seconds * REQUESTS_PER_SECOND; request++) {
      long dueNanos = startNanos + SECONDS.toNanos(request) / REQUESTS_PER_SECOND;
      while (dueNanos - System.nanoTime() > 0) {
        LockSupport.parkNanos(dueNanos - System.nanoTime());
      }
      OrdersLoad.request(port, request);
      micros.add((System.nanoTime() - dueNanos) / 1e3);
    }
    return micros;
  }

  private static void print(int jdk, List<Readings> on, List<Readings> off) {
    for (double percentile : PERCENTILES) {
      Readings without = new Readings();
      Readings with = new Readings();
      Readings ratios = new Readings();
      for (int round = 0; round < on.size(); round++) {
        without.add(off.get(round).quantile(percentile / 100));
        with.add(on.get(round).quantile(percentile / 100));
        ratios.add(
            on.get(round).quantile(percentile / 100) / off.get(round).quantile(percentile / 100));
      }
      System.out.printf(
          Locale.ROOT,
          "JDK %d, p%s: off %s us, on %s us, ratio %s%n",
          jdk,
          percentile,
          without.summary("%.0f"),
          with.summary("%.0f"),
          ratios.summary("%.3f"));
    }
  }
}
