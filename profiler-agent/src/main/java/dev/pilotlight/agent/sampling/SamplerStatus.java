package dev.pilotlight.agent.sampling;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What the sampler tells the health metrics. Written by the window thread. */
public final class SamplerStatus {
  private final AtomicLong blindNanos = new AtomicLong();
  private volatile @Nullable Intervals intervals;

  private volatile @Nullable Cost cost;

  /** Of the last window; null while the engine is not recording. */
  public @Nullable Cost cost() {
    return intervals == null ? null : cost;
  }

  void cost(Cost latest) {
    cost = latest;
  }

  /** Null while the engine is not recording. */
  public @Nullable Intervals intervals() {
    return intervals;
  }

  void intervals(@Nullable Intervals current) {
    intervals = current;
  }

  /** The time spent in dumps and restarts, during some of which the engine takes no samples. */
  public long blindNanos() {
    return blindNanos.get();
  }

  void addBlindTime(long nanos) {
    blindNanos.addAndGet(nanos);
  }
}
