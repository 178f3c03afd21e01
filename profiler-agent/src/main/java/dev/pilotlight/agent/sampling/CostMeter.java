package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.CpuLimit;
import dev.pilotlight.agent.jvm.Host;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Estimates the agent's whole cost: the time of its threads, and the engine's. Owned by the window
 * thread.
 */
final class CostMeter {
  /** Writing out, reading and encoding one more sample. */
  private static final long NANOS_PER_CONVERSION = 5_000;

  private final Host host;
  private final CpuLimit limit = new CpuLimit(Path.of("/"));
  private final double budgetShare;

  /** It builds the GC notifications that we ask for. */
  private final Optional<Thread> notifier;

  private long threadNanos;
  private EngineTime engine = new EngineTime();

  CostMeter(Host host, Settings settings) {
    this.host = host;
    this.budgetShare = settings.get(Setting.CPU_BUDGET_SHARE);
    this.notifier = host.threads().named("Notification Thread");
    this.threadNanos = threadNanos();
  }

  /** The engine's account until the next {@link #take}. */
  EngineTime engine() {
    return engine;
  }

  /** The cost since the last call, which was so long ago. */
  Cost take(long elapsedNanos, double fixedSamples) {
    long threadsNow = threadNanos();
    double ownNanos = (double) (threadsNow - threadNanos);
    double nanos = engine.nanos() + ownNanos;
    double samples = engine.samplesAndVisits();
    double samplingNanos =
        (engine.nanos() + Math.min(ownNanos, samples * NANOS_PER_CONVERSION))
            * Math.max(0, 1 - fixedSamples / Math.max(1, samples));
    threadNanos = threadsNow;
    engine = new EngineTime();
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
