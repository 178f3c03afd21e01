package dev.pilotlight.agent.sampling;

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

  private final ProcessCounters counters;
  private long cpuNanos;
  private long accountedCpuNanos;
  private long allocatedBytes;
  private long accountedBytes;
  private double sampledBytes;

  ProcessTotals(ProcessCounters counters) {
    this.counters = counters;
  }

  /** Forgets what happened while the engine was not recording. */
  void startAfresh() {
    read();
    accountedCpuNanos = cpuNanos;
    accountedBytes = allocatedBytes;
    sampledBytes = 0;
  }

  /** Call it just before a window's last chunk is closed. */
  void read() {
    cpuNanos = counters.cpuNanos();
    allocatedBytes = counters.allocatedBytes();
  }

  void addSampledCpu(long nanos) {
    accountedCpuNanos += nanos;
  }

  void addSampledAllocation(double bytes) {
    sampledBytes += bytes;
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
    // Before JDK 25 the JVM samples too often where large objects mix with small ones
    // (JDK-8356372).
    if (accountedBytes >= 0
        && sampledBytes > 0
        && allocatedBytes - accountedBytes > MIN_INTERVALS_TO_SCALE * intervals.allocBytes()) {
      window.profile(Kind.ALLOC).scale((double) (allocatedBytes - accountedBytes) / sampledBytes);
    }
    accountedBytes = allocatedBytes;
    sampledBytes = 0;
  }
}
