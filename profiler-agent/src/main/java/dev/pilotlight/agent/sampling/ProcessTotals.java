package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.ProfileBuilder;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.jvm.ProcessCounters;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;

/** Holds the profiles' totals to the process's own counters. Owned by the window thread. */
final class ProcessTotals {
  private static final CallStack UNSAMPLED = CallStack.marker("[unsampled]");

  /** Scaling fewer samples than this would add more bias than it removes noise. */
  private static final int MIN_INTERVALS_TO_SCALE = 30;

  /**
   * Before JDK 25 the JVM counts the unused rest of a thread's allocation buffer as allocated, and
   * so samples the objects that fit in one too often: by 70% when collections follow each other
   * closely.
   */
  private static final double SMALL_OBJECT_BIAS = Runtime.version().feature() < 25 ? 0.7 : 0;

  private static final int LARGE_BYTES = 128 << 10;

  private final ProcessCounters counters;
  private long cpuNanos;
  private long accountedCpuNanos;
  private long allocatedBytes;
  private long accountedBytes;

  ProcessTotals(ProcessCounters counters) {
    this.counters = counters;
  }

  /** Forgets what happened while the engine was not recording. */
  void startAfresh() {
    read();
    accountedCpuNanos = cpuNanos;
    accountedBytes = allocatedBytes;
  }

  /** Call it just before a window's last chunk is closed. */
  void read() {
    cpuNanos = counters.cpuNanos();
    allocatedBytes = counters.allocatedBytes();
  }

  void addSampledCpu(long nanos) {
    accountedCpuNanos += nanos;
  }

  void reconcile(Window window, Intervals intervals) {
    // A thread's timer first fires after a whole interval, so very short threads are never sampled.
    // Samples that run ahead of the process's clock are set against the next window.
    long ticks =
        intervals.cpuNanos() == 0 ? 0 : (cpuNanos - accountedCpuNanos) / intervals.cpuNanos();
    if (ticks > 0) {
      accountedCpuNanos += ticks * intervals.cpuNanos();
      window.profile(Kind.CPU).period(intervals.cpuNanos());
      window.profile(Kind.CPU).add(UNSAMPLED, Labels.NONE, null, 0, (double) ticks);
    }
    if (accountedBytes >= 0
        && allocatedBytes - accountedBytes > MIN_INTERVALS_TO_SCALE * intervals.allocBytes()) {
      scale(
          window.profile(Kind.ALLOC),
          (double) (allocatedBytes - accountedBytes),
          (double) intervals.allocBytes());
    }
    accountedBytes = allocatedBytes;
  }

  /** Shares the error between small objects and large ones, in proportion to their uncertainty. */
  private static void scale(ProfileBuilder profile, double trueBytes, double intervalBytes) {
    double small = profile.amountWhere(size -> size < LARGE_BYTES);
    double large = profile.amountWhere(size -> size >= LARGE_BYTES);
    double smallVariance = small * intervalBytes + Math.pow(SMALL_OBJECT_BIAS * small, 2);
    double smallShare = smallVariance / (smallVariance + large * intervalBytes);
    double smallFactor = 1 + smallShare * (trueBytes - small - large) / small;
    // Noise in the large objects must not wipe out the small ones.
    double boundedFactor =
        large == 0
            ? smallFactor
            : small == 0 ? 1 : Math.max(smallFactor, trueBytes / (small + large) / 3);
    profile.scale(
        size ->
            size < LARGE_BYTES
                ? boundedFactor
                : Math.max(0, trueBytes - boundedFactor * small) / large);
  }
}
