package dev.pilotlight.agent.sampling;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.AgentThreads;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.ProcessCounters;
import java.util.Optional;

/** Chooses the intervals, from the settings and the load. Owned by the window thread. */
final class Pace {
  private static final long CPU_AND_LOCK_NANOS = MILLISECONDS.toNanos(10);

  /** Over a minute this puts a site's share within 0.75 points, as a standard error. */
  private static final double ALLOC_SAMPLES_PER_SECOND = 75;

  /** Short windows take up to twice as many, since they are read one at a time. */
  private static final double ALLOC_SAMPLES_PER_WINDOW = 750;

  private static final long MIN_ALLOC_BYTES = 128 << 10;
  private static final long MAX_ALLOC_BYTES = 1 << 30;
  private static final long ALLOC_BYTES_WHEN_UNCOUNTED = 2 << 20;
  private static final double WALL_SAMPLES_PER_SECOND = 150;

  /** Each pass lists the process's threads, which on a few threads costs more than the samples. */
  private static final long MIN_WALL_NANOS = MILLISECONDS.toNanos(200);

  /** Short windows take up to four times as many passes. */
  private static final int WALL_PASSES_PER_WINDOW = 50;

  private static final long MAX_WALL_NANOS = SECONDS.toNanos(10);

  private final CostMeter meter;
  private final ProcessCounters counters;
  private final AgentThreads threads;
  private final int processors = Runtime.getRuntime().availableProcessors();
  private final AdaptiveInterval cpu;
  private final AdaptiveInterval wall;
  private final AdaptiveInterval alloc;
  private final AdaptiveInterval lock;
  private long observedNanos;

  private long allocatedBytes;
  private long cpuNanos;

  private double fixedSamples;

  Pace(Settings settings, Watchers watchers, Host host, CostMeter meter) {
    this.meter = meter;
    this.counters = host.counters();
    this.threads = host.threads();
    this.observedNanos = host.clock().nanos();

    this.allocatedBytes = counters.allocatedBytes();
    this.cpuNanos = counters.cpuNanos();
    long windowNanos = settings.get(Setting.WINDOW_NANOS);
    cpu =
        choose(
            settings.profiles("cpu"),
            settings.get(Setting.CPU_INTERVAL_NANOS),
            AdaptiveInterval.steady(CPU_AND_LOCK_NANOS));
    lock =
        choose(
            settings.profiles("lock"),
            settings.get(Setting.LOCK_INTERVAL_NANOS),
            AdaptiveInterval.steady(CPU_AND_LOCK_NANOS));
    long minWallNanos =
        Math.max(
            MIN_WALL_NANOS / 4, Math.min(MIN_WALL_NANOS, windowNanos / WALL_PASSES_PER_WINDOW));
    wall =
        choose(
            settings.profiles("wall") || watchers.wall() != null,
            settings.get(Setting.WALL_INTERVAL_NANOS),
            new AdaptiveInterval(
                WALL_SAMPLES_PER_SECOND,
                minWallNanos,
                Math.min(MAX_WALL_NANOS, windowNanos),
                threads.platformThreadCount() * 1e9));
    double allocRate =
        Math.max(
            ALLOC_SAMPLES_PER_SECOND,
            Math.min(
                2 * ALLOC_SAMPLES_PER_SECOND,
                ALLOC_SAMPLES_PER_WINDOW * 1e9 / (double) windowNanos));
    alloc =
        choose(
            settings.profiles("alloc") || watchers.survivors() != null,
            settings.get(Setting.ALLOC_INTERVAL_BYTES),
            allocatedBytes < 0
                ? AdaptiveInterval.steady(ALLOC_BYTES_WHEN_UNCOUNTED)
                : new AdaptiveInterval(
                    allocRate,
                    MIN_ALLOC_BYTES,
                    MAX_ALLOC_BYTES,
                    PendingDraws.INITIAL_INTERVAL_BYTES * allocRate));
  }

  private static AdaptiveInterval choose(
      boolean on, Optional<Long> fixed, AdaptiveInterval automatic) {
    return on ? fixed.map(AdaptiveInterval::fixed).orElse(automatic) : AdaptiveInterval.fixed(0);
  }

  /** Returns about how many samples the engine can have taken since the last call, locks aside. */
  double observe(long nowNanos, long minAllocBytes) {
    alloc.floor(minAllocBytes);
    double nanos = (double) (nowNanos - observedNanos);
    if (nanos < 1e8) {
      return 0;
    }
    observedNanos = nowNanos;
    double samples = cpu.samplesIn(processors * nanos);
    if (alloc.isOn()) {
      long allocated = counters.allocatedBytes();
      double bytes = (double) (allocated - allocatedBytes);
      allocatedBytes = allocated;
      alloc.observe(bytes, nanos / 1e9);
      samples += alloc.samplesIn(bytes);
      fixedSamples += alloc.fixedSamplesIn(bytes);
    }
    if (wall.isOn()) {
      double threadNanos = threads.platformThreadCount() * nanos;
      wall.observe(threadNanos, nanos / 1e9);
      meter.engine().addWall(wall.samplesIn(nanos), wall.samplesIn(threadNanos));
      samples += wall.samplesIn(threadNanos);
      fixedSamples += wall.fixedSamplesIn(threadNanos);
    }
    return samples;
  }

  /** About how many samples since the last call were at intervals that the user has fixed. */
  double takeFixedSamples() {
    long cpuNow = counters.cpuNanos();
    double samples = fixedSamples + cpu.fixedSamplesIn((double) (cpuNow - cpuNanos));
    cpuNanos = cpuNow;
    fixedSamples = 0;
    return samples;
  }

  void slowdown(int cpuFactor, int otherFactor) {
    cpu.slowdown(cpuFactor);
    wall.slowdown(otherFactor);
    alloc.slowdown(otherFactor);
    lock.slowdown(otherFactor);
  }

  boolean wantsChange() {
    return alloc.wantsChange() || wall.wantsChange();
  }

  Intervals retune() {
    return new Intervals(cpu.retune(), wall.retune(), alloc.retune(), lock.retune());
  }
}
