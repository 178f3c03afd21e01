package dev.pilotlight.agent.context;

import dev.pilotlight.agent.jvm.Handoff;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What one platform thread worked on when it was sampled. The engine stamps each thread's latest
 * sample in a word that the thread can read. A change of work is reported only if that word has
 * changed since the last, so the cost follows the samples, however many spans there are.
 */
final class Track {
  /**
   * Each sample of the thread after {@code fromNanos}, up to {@code toNanos}, belongs to the
   * activity.
   */
  record Stretch(long threadId, long fromNanos, long toNanos, Activity activity) {}

  final Thread thread = Thread.currentThread();

  private final ByteBuffer lastSample;
  private final Handoff<Stretch> reports;
  private final AtomicReference<@Nullable ThreadState> running = new AtomicReference<>();
  private volatile long reportedNanos = System.nanoTime();
  private long seenSample;

  Track(ByteBuffer lastSample, Handoff<Stretch> reports) {
    this.lastSample = lastSample;
    this.reports = reports;
  }

  /** Only the track's thread calls this, and it does so before what is running changes. */
  void beforeChange() {
    long sample = lastSample.getLong(0);
    if (sample != seenSample) {
      seenSample = sample;
      long nowNanos = System.nanoTime();
      Activity ending = activity();
      if (ending != null) {
        // If there is no room, the samples stay unlinked.
        reports.offer(new Stretch(thread.getId(), reportedNanos, nowNanos, ending));
      }
      reportedNanos = nowNanos;
    }
  }

  /** Sets whose work the thread is doing: its own, or a virtual thread's. */
  void run(@Nullable ThreadState state) {
    if (state != running.get()) {
      beforeChange();
      running.lazySet(state);
    }
  }

  @Nullable Activity activity() {
    ThreadState state = running.get();
    return state == null ? null : state.activity();
  }

  /** Read it after {@link #activity}: that is the answer for a sample taken later than this. */
  long reportedNanos() {
    return reportedNanos;
  }
}
