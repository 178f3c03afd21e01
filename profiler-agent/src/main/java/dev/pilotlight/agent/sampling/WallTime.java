package dev.pilotlight.agent.sampling;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashMap;
import java.util.Map;

/**
 * Weighs a wall sample by the time since its thread's last. The engine's pace is uneven: it samples
 * idle threads early after a restart, which would add half an interval each time, and falls behind
 * on a busy machine. Owned by the window thread.
 */
final class WallTime {
  private static final long FORGET_AFTER_NANOS = SECONDS.toNanos(30);

  private record Last(long nanos, long intervalNanos) {}

  private final Map<Long, Last> byThreadId = new HashMap<>();

  /** Takes a batch of samples, one interval apart, and the time of its first. */
  double nanosOf(long threadId, long firstNanos, int samples, long intervalNanos) {
    long lastNanos = firstNanos + (samples - 1) * intervalNanos;
    Last before = byThreadId.get(threadId);
    if (before != null && lastNanos - before.nanos() <= 0) {
      return 0;
    }
    byThreadId.put(threadId, new Last(lastNanos, intervalNanos));
    if (before == null) {
      return (double) samples * (double) intervalNanos;
    }
    // A sample stands for the half interval after it too, which changes with the interval.
    long gapNanos =
        Math.min(
            lastNanos - before.nanos(), (samples + 1) * intervalNanos + before.intervalNanos());
    return Math.max(0, (double) gapNanos + (double) (intervalNanos - before.intervalNanos()) / 2);
  }

  void forgetEndedThreads(long nowNanos) {
    byThreadId.values().removeIf(last -> nowNanos - last.nanos() > FORGET_AFTER_NANOS);
  }
}
