package dev.pilotlight.agent.snapshot;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.agent.hotspot.Fingerprints;
import dev.pilotlight.agent.jvm.Handoff;
import dev.pilotlight.agent.jvm.Job;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of {@code StackSnapshot}. An application thread looks its fingerprint up. On a miss
 * it takes a Throwable, as it would without us, and queues it; the snapshot thread resolves that,
 * so that the next look-up hits.
 */
final class StackCache implements Job {
  /** After so many misses in a row, most captures stop paying for a fingerprint, until one hits. */
  private static final int PATIENCE = 64;

  private static final int TRY_ONE_IN = 8;

  /** Resolving a trace takes about 10 us, so this bounds the thread's steady cost. */
  private static final int RESOLVED_PER_SECOND = 250;

  private static final int RESOLVED_IN_A_BURST = 20_000;

  private final TraceTable table = new TraceTable();
  private final Handoff<Miss> misses = new Handoff<>(1024);

  /** The fingerprints in the queue. A race costs only a duplicate or a later try. */
  private final long[] queued = new long[2048];

  private int patience = PATIENCE;

  // Owned by the snapshot thread.
  private long allowance = RESOLVED_IN_A_BURST;
  private long pauseMillis = 10;

  private final class Miss implements Consumer<Throwable> {
    final long fingerprint;
    final int frames;
    @Nullable Throwable trace;

    Miss(long fingerprint, int frames) {
      this.fingerprint = fingerprint;
      this.frames = frames;
    }

    @Override
    public void accept(Throwable taken) {
      trace = taken;
      if (misses.offer(this)) {
        queued[markOf(fingerprint)] = fingerprint;
      }
    }
  }

  StackCache() {
    // Runs a miss's whole path once, so that its classes and the queue's load here, and not on a
    // thread that may be out of stack. No look-up asks for this fingerprint.
    new Miss(Fingerprints.UNKNOWN, 0).accept(new Throwable());
  }

  boolean isWorthTrying() {
    return patience > 0 || ThreadLocalRandom.current().nextInt(TRY_ONE_IN) == 0;
  }

  /** Returns the frames, or a consumer of the caller's Throwable, or null. */
  @Nullable Object lookUp(long fingerprint, int frames) {
    StackTraceElement[] head = fingerprint == Fingerprints.UNKNOWN ? null : table.get(fingerprint);
    if (head != null) {
      if (patience != PATIENCE) {
        patience = PATIENCE;
      }
      return head;
    }
    if (patience > 0) {
      patience--;
    }
    return fingerprint == Fingerprints.UNKNOWN || queued[markOf(fingerprint)] == fingerprint
        ? null
        : new Miss(fingerprint, frames);
  }

  private int markOf(long fingerprint) {
    return TraceTable.slotOf(fingerprint) & (queued.length - 1);
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(pauseMillis);
    allowance =
        Math.min(
            RESOLVED_IN_A_BURST,
            allowance + Math.max(1, pauseMillis * RESOLVED_PER_SECOND / 1_000));
    // Empty the queue even without allowance: a Throwable keeps its classes alive.
    int drained =
        misses.drain(
            miss -> {
              if (allowance > 0 && table.get(miss.fingerprint) == null) {
                allowance--;
                StackTraceElement[] trace = requireNonNull(miss.trace).getStackTrace();
                table.put(
                    miss.fingerprint, Arrays.copyOf(trace, Math.min(trace.length, miss.frames)));
              }
            });
    pauseMillis =
        drained == 0 || allowance < RESOLVED_PER_SECOND ? Math.min(500, 2 * pauseMillis) : 10;
    Arrays.fill(queued, Fingerprints.UNKNOWN);
  }
}
