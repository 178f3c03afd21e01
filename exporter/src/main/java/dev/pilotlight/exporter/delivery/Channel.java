package dev.pilotlight.exporter.delivery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.exporter.encoding.Gzip;
import dev.pilotlight.exporter.log.Log;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Delivers one signal's requests in order, from a thread of its own, so that a slow server delays
 * neither sampling nor the other signal. Any thread may post.
 */
public final class Channel {
  private static final long FIRST_BACKOFF_MILLIS = 250;
  private static final long MAX_BACKOFF_MILLIS = 5_000;
  private static final long MAX_RETRY_AFTER_MILLIS = MINUTES.toMillis(5);

  /** A request that always fails, such as one too big for a proxy, must not hold up the rest. */
  private static final int ATTEMPTS_BEFORE_YIELDING = 5;

  private final Destination destination;
  private final DeliveryCounts counts = new DeliveryCounts();
  private final Outbox outbox;
  private final Transport transport;
  private final Semaphore retryNow = new Semaphore(0);
  private volatile long lastFailedAttemptNanos = System.nanoTime();

  // Owned by the sending thread.
  private final Set<String> problemsSaid = new HashSet<>();
  private boolean failing;
  private int failuresInARow;

  private Channel(Destination destination, long maxQueuedBytes) {
    this.destination = destination;
    this.outbox = new Outbox(maxQueuedBytes, counts, System::nanoTime);
    this.transport = new OkHttpTransport(destination);
  }

  /** Starts the sending thread, as a daemon in the caller's thread group. */
  public static Channel open(Destination destination, long maxQueuedBytes) {
    Channel channel = new Channel(destination, maxQueuedBytes);
    Thread thread = new Thread(channel::run, "pilotlight-send-" + destination.signal());
    thread.setDaemon(true);
    thread.start();
    return channel;
  }

  /** Queues a request that stands for so many samples as they were taken. */
  public void post(byte[] request, long samples) throws IOException {
    outbox.post(destination.gzip() ? Gzip.compress(request) : request, samples);
  }

  public Signal signal() {
    return destination.signal();
  }

  public DeliveryCounts counts() {
    return counts;
  }

  /** Tries what is queued at once, and waits until it is sent, fails, or the deadline passes. */
  public void flush(long deadlineNanos) throws InterruptedException {
    long startNanos = System.nanoTime();
    retryNow.release();
    int unsent = outbox.awaitEmpty(deadlineNanos, () -> lastFailedAttemptNanos - startNanos > 0);
    if (unsent > 0 && signal() == Signal.PROFILES) {
      Log.say("exiting with " + unsent + " request(s) of profiles not delivered to " + destination);
    }
  }

  private void run() {
    while (true) {
      try {
        retryNow.tryAcquire(attempt(outbox.take()), MILLISECONDS);
      } catch (InterruptedException e) {
        // Applications interrupt threads that they do not own. Carry on.
      } catch (RuntimeException | Error e) {
        Log.fault("sending", e);
        LockSupport.parkNanos(SECONDS.toNanos(1));
      }
    }
  }

  /** Returns how long to wait before the next attempt, in milliseconds. */
  private long attempt(Outbox.Parcel parcel) {
    long startNanos = System.nanoTime();
    Outcome outcome = transport.send(parcel.body);
    report(outcome);
    if (outcome.verdict() == Outcome.Verdict.RETRY) {
      counts.attemptsFailed.incrementAndGet();
      lastFailedAttemptNanos = startNanos;
      if (++failuresInARow % ATTEMPTS_BEFORE_YIELDING == 0) {
        outbox.letNextGoFirst();
      }
      long backoffMillis =
          Math.min(MAX_BACKOFF_MILLIS, FIRST_BACKOFF_MILLIS << Math.min(failuresInARow, 10));
      return Math.max(
          Math.min(outcome.retryAfterMillis(), MAX_RETRY_AFTER_MILLIS),
          ThreadLocalRandom.current().nextLong(backoffMillis / 2, backoffMillis));
    }
    failuresInARow = 0;
    if (outcome.verdict() == Outcome.Verdict.ACCEPTED) {
      counts.requestsSent.incrementAndGet();
      counts.bytesSent.addAndGet(parcel.body.length);
      counts.samplesSent.addAndGet(parcel.samples);
    } else {
      counts.requestsRejected.incrementAndGet();
      counts.samplesLost.addAndGet(parcel.samples);
    }
    outbox.settle(parcel);
    return 0;
  }

  /** Says each problem once, and says so once when it has passed. */
  private void report(Outcome outcome) {
    if (!outcome.problem().isEmpty()) {
      if (problemsSaid.add(outcome.problem())) {
        Log.say("sending " + signal() + " to " + destination + ": " + outcome.problem());
        failing = outcome.verdict() != Outcome.Verdict.ACCEPTED;
      }
    } else if (failing) {
      failing = false;
      Log.say("sending " + signal() + " to " + destination + " works again");
    }
  }
}
