package dev.pilotlight.agent.sampling;

import java.util.HashMap;
import java.util.Map;

/**
 * A thread draws the distance to its next allocation sample at the previous one, so its first
 * sample after a change of interval still belongs to the old interval. Weighing it by the new one
 * would add an interval's worth of bytes for every thread. Owned by the window thread.
 */
final class PendingDraws {
  /** What the JVM uses until it is told otherwise. */
  static final long INITIAL_INTERVAL_BYTES = 512 << 10;

  private Map<Long, Long> intervalByThreadId = new HashMap<>();
  private long currentBytes = INITIAL_INTERVAL_BYTES;

  void change(long intervalBytes, long[] livingThreadIds) {
    Map<Long, Long> living = new HashMap<>();
    for (long id : livingThreadIds) {
      long drawnAt = intervalByThreadId.getOrDefault(id, currentBytes);
      if (drawnAt != intervalBytes) {
        living.put(id, drawnAt);
      }
    }
    intervalByThreadId = living;
    currentBytes = intervalBytes;
  }

  /** The interval to which the thread's next sample belongs. */
  long take(long threadId) {
    Long drawnAt = intervalByThreadId.isEmpty() ? null : intervalByThreadId.remove(threadId);
    return drawnAt == null ? currentBytes : drawnAt;
  }
}
