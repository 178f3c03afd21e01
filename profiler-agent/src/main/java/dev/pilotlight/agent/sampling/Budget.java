package dev.pilotlight.agent.sampling;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.AgentThreads;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.ProcessCounters;
import java.util.Optional;

/** Chooses the intervals. Owned by the window thread. */
final class Budget {
  private static final double ALLOC_SAMPLES_PER_SECOND = 150;
  private static final long MIN_ALLOC_BYTES = 128 << 10;
  private static final long MAX_ALLOC_BYTES = 1 << 30;
  private static final long ALLOC_BYTES_WHEN_UNCOUNTED = 2 << 20;
  private static final double WALL_SAMPLES_PER_SECOND = 150;
  private static final long MIN_WALL_NANOS = MILLISECONDS.toNanos(50);
  private static final long MAX_WALL_NANOS = SECONDS.toNanos(10);

  private final ProcessCounters counters;
  private final AgentThreads threads;
  private final long cpuNanos;
  private final long lockNanos;
  private final AdaptiveInterval wall;
  private final AdaptiveInterval alloc;
  private long observedNanos;
  private long allocatedBytes;

  Budget(Settings settings, Watchers watchers, Host host) {
    this.counters = host.counters();
    this.threads = host.threads();
    this.observedNanos = host.clock().nanos();
    this.allocatedBytes = counters.allocatedBytes();
    cpuNanos = settings.profiles("cpu") ? settings.get(Setting.CPU_INTERVAL_NANOS) : 0;
    lockNanos = settings.profiles("lock") ? settings.get(Setting.LOCK_INTERVAL_NANOS) : 0;
    long maxWallNanos = Math.min(MAX_WALL_NANOS, settings.get(Setting.WINDOW_NANOS));
    wall =
        choose(
            settings.profiles("wall") || watchers.wall() != null,
            settings.get(Setting.WALL_INTERVAL_NANOS),
            new AdaptiveInterval(
                WALL_SAMPLES_PER_SECOND,
                MIN_WALL_NANOS,
                maxWallNanos,
                threads.platformThreadCount() * 1e9));
    alloc =
        choose(
            settings.profiles("alloc") || watchers.survivors() != null,
            settings.get(Setting.ALLOC_INTERVAL_BYTES),
            allocatedBytes < 0
                ? AdaptiveInterval.fixed(ALLOC_BYTES_WHEN_UNCOUNTED)
                : new AdaptiveInterval(
                    ALLOC_SAMPLES_PER_SECOND,
                    MIN_ALLOC_BYTES,
                    MAX_ALLOC_BYTES,
                    PendingDraws.INITIAL_INTERVAL_BYTES * ALLOC_SAMPLES_PER_SECOND));
  }

  private static AdaptiveInterval choose(
      boolean on, Optional<Long> fixed, AdaptiveInterval automatic) {
    return on ? fixed.map(AdaptiveInterval::fixed).orElse(automatic) : AdaptiveInterval.fixed(0);
  }

  void observe(long nowNanos, long minAllocBytes) {
    alloc.floor(minAllocBytes);
    long elapsedNanos = nowNanos - observedNanos;
    if (elapsedNanos < MILLISECONDS.toNanos(100)) {
      return;
    }
    long allocated = counters.allocatedBytes();
    alloc.observe((double) (allocated - allocatedBytes), elapsedNanos / 1e9);
    wall.observe(
        (double) threads.platformThreadCount() * (double) elapsedNanos, elapsedNanos / 1e9);
    allocatedBytes = allocated;
    observedNanos = nowNanos;
  }

  boolean wantsChange() {
    return alloc.wantsChange() || wall.wantsChange();
  }

  Intervals retune() {
    return new Intervals(cpuNanos, wall.retune(), alloc.retune(), lockNanos);
  }
}
