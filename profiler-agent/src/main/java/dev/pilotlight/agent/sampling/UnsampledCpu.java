package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;

/**
 * Makes the CPU profile's total match the process's. A thread's timer first fires after a whole
 * interval, so very short threads are never sampled. Owned by the window thread.
 */
final class UnsampledCpu {
  private static final CallStack UNSAMPLED = CallStack.marker("[unsampled]");

  private long accountedNanos;

  UnsampledCpu(long processCpuNanos) {
    accountedNanos = processCpuNanos;
  }

  void addSampled(long nanos) {
    accountedNanos += nanos;
  }

  /** Samples that run ahead of the process's clock are set against the next window. */
  void fill(Window window, long processCpuNanos, long intervalNanos) {
    long ticks = (processCpuNanos - accountedNanos) / intervalNanos;
    if (ticks > 0) {
      accountedNanos += ticks * intervalNanos;
      window.profile(Kind.CPU).period(intervalNanos);
      window.profile(Kind.CPU).add(UNSAMPLED, Labels.NONE, null, 0, (double) ticks);
    }
  }
}
