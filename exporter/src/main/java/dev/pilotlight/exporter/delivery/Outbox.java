package dev.pilotlight.exporter.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.pilotlight.exporter.log.Log;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The requests that wait to be sent, bounded in bytes and in age. Thread-safe. */
final class Outbox {
  /** Pyroscope refuses what is older than an hour. */
  private static final long MAX_AGE_NANOS = MINUTES.toNanos(55);

  /** Compared by identity. */
  static final class Parcel {
    final byte[] body;
    final long samples;
    final long postedNanos;

    /** How often a newer request got through just after this one had failed. The sender's own. */
    int overtaken;

    Parcel(byte[] body, long samples, long postedNanos) {
      this.samples = samples;
      this.body = body;
      this.postedNanos = postedNanos;
    }
  }

  private final Deque<Parcel> waiting = new ArrayDeque<>();
  private final long maxBytes;
  private final DeliveryCounts counts;
  private final LongSupplier nanoClock;
  private @Nullable Parcel inFlight;

  Outbox(long maxBytes, DeliveryCounts counts, LongSupplier nanoClock) {
    this.maxBytes = maxBytes;
    this.counts = counts;
    this.nanoClock = nanoClock;
  }

  /** Never waits: past the bound, the oldest requests go. */
  synchronized void post(byte[] body, long samples) {
    waiting.addLast(new Parcel(body, samples, nanoClock.getAsLong()));
    counts.bytesQueued.addAndGet(body.length);
    notifyAll();
    dropWhatCannotStay();
  }

  /** Returns the oldest request, which counts as queued until {@link #settle} is called. */
  synchronized Parcel take() throws InterruptedException {
    if (inFlight != null) {
      waiting.addFirst(inFlight);
      inFlight = null;
    }
    dropWhatCannotStay();
    while (waiting.isEmpty()) {
      wait();
    }
    inFlight = waiting.removeFirst();
    return inFlight;
  }

  /**
   * Puts the request in flight back at the head, and returns the newest instead, if there is one.
   */
  synchronized @Nullable Parcel takeNewestInstead() {
    if (inFlight == null || waiting.isEmpty()) {
      return null;
    }
    waiting.addFirst(inFlight);
    inFlight = waiting.removeLast();
    return inFlight;
  }

  /** Undoes that. */
  synchronized void putBackAsNewest() {
    waiting.addLast(requireNonNull(inFlight));
    inFlight = null;
  }

  synchronized void settle(Parcel parcel) {
    inFlight = null;
    counts.bytesQueued.addAndGet(-parcel.body.length);
    notifyAll();
  }

  /** Returns the number of requests still unsent when the outbox is empty or the wait ends. */
  synchronized int awaitEmpty(long deadlineNanos, BooleanSupplier hopeless)
      throws InterruptedException {
    while ((inFlight != null || !waiting.isEmpty())
        && deadlineNanos - nanoClock.getAsLong() > 0
        && !hopeless.getAsBoolean()) {
      wait(5);
    }
    return waiting.size() + (inFlight == null ? 0 : 1);
  }

  private void dropWhatCannotStay() {
    long now = nanoClock.getAsLong();
    while (!waiting.isEmpty()
        && ((counts.bytesQueued.get() > maxBytes && waiting.size() > 1)
            || now - waiting.getFirst().postedNanos > MAX_AGE_NANOS)) {
      Parcel oldest = waiting.removeFirst();
      counts.bytesQueued.addAndGet(-oldest.body.length);
      counts.samplesLost.addAndGet(oldest.samples);
      counts.requestsDropped.incrementAndGet();
      Log.once(
          "dropping the oldest unsent data: the Collector has been away for longer than the queue"
              + " can hold");
    }
  }
}
