package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.CpuLimit;
import dev.pilotlight.agent.jvm.Host;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Estimates the agent's whole cost: the time of its threads, and what the engine spends on the
 * application's threads and on its own. Owned by the window thread.
 */
final class CostMeter {
  /**
   * A sample's cost follows from its depth. The engine can time its walks, but by the clock, which
   * on a saturated machine makes them look many times dearer.
   */
  private static final long NANOS_PER_SAMPLE = 8_000;

  private static final long NANOS_PER_FRAME = 100;

  /** The engine's wall-clock thread lists the threads for each pass, and then visits each. */
  private static final long NANOS_PER_WALL_PASS = 100_000;

  private static final long NANOS_PER_WALL_VISIT = 3_000;

  /** Writing out, reading and encoding a sample costs about as much as taking it. */
  private static final double CONVERSION_FACTOR = 2;

  private final Host host;
  private final CpuLimit limit = new CpuLimit(Path.of("/"));
  private final double budgetShare;

  /** It builds the GC notifications that we ask for. */
  private final Optional<Thread> notifier;

  private long threadNanos;
  private double engineNanos;
  private double samplesAndVisits;

  CostMeter(Host host, Settings settings) {
    this.host = host;
    this.budgetShare = settings.get(Setting.CPU_BUDGET_SHARE);
    this.notifier = host.threads().named("Notification Thread");
    this.threadNanos = threadNanos();
  }

  void addSample(int frames) {
    samplesAndVisits++;
    engineNanos += (double) (NANOS_PER_SAMPLE + NANOS_PER_FRAME * frames);
  }

  void addWall(double passes, double visits) {
    samplesAndVisits += visits;
    engineNanos += passes * NANOS_PER_WALL_PASS + visits * NANOS_PER_WALL_VISIT;
  }

  /** The cost since the last call, which was so long ago. */
  Cost take(long elapsedNanos, double fixedSamples) {
    long threadsNow = threadNanos();
    double nanos = (double) (threadsNow - threadNanos) + engineNanos;
    double samplingNanos =
        Math.min(nanos, CONVERSION_FACTOR * engineNanos)
            * Math.max(0, 1 - fixedSamples / Math.max(1, samplesAndVisits));
    samplesAndVisits = 0;
    threadNanos = threadsNow;
    engineNanos = 0;
    return new Cost(
        nanos / (double) elapsedNanos,
        samplingNanos / (double) elapsedNanos,
        budgetShare * Math.max(1, limit.cores()));
  }

  private long threadNanos() {
    return host.threads().cpuNanos(host.counters())
        + (notifier.isPresent() ? host.counters().cpuNanos(notifier.get()) : 0);
  }
}
