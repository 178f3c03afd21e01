package dev.pilotlight.exporter.delivery;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.exporter.encoding.Gzip;
import dev.pilotlight.exporter.log.Log;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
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

  /**
   * A request that always fails, such as one too big for a proxy, must not hold up the rest. After
   * so many failures the newest is tried, and a request that is overtaken twice and fails again is
   * given up. Metrics stay in order, since Prometheus refuses a point that is older than the last.
   */
  private static final int ATTEMPTS_BEFORE_YIELDING = 3;

  private static final long SAY_AGAIN_AFTER_NANOS = HOURS.toNanos(1);

  private final Destination destination;
  private final DeliveryCounts counts = new DeliveryCounts();
  private final Outbox outbox;
  private final Transport transport;
  private final Semaphore retryNow = new Semaphore(0);
  private volatile long lastFailedAttemptNanos = System.nanoTime();

  // Owned by the sending thread.
  private final Map<String, Long> problemsSaid = new HashMap<>();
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
    String activity = "sending"; // Its first use allocates, and the handler may run in a full heap.
    while (true) {
      try {
        retryNow.tryAcquire(attempt(outbox.take()), MILLISECONDS);
      } catch (InterruptedException e) {
        // Applications interrupt threads that they do not own. Carry on.
      } catch (RuntimeException | Error e) {
        Log.fault(activity, e);
        LockSupport.parkNanos(SECONDS.toNanos(1));
      }
    }
  }

  /** Returns how long to wait before the next attempt, in milliseconds. */
  private long attempt(Outbox.Parcel parcel) {
    Outcome outcome = send(parcel);
    if (outcome.verdict() != Outcome.Verdict.RETRY) {
      return 0;
    }
    if (parcel.overtaken >= 2) {
      settle(parcel, false);
      return 0;
    }
    boolean yielding =
        ++failuresInARow % ATTEMPTS_BEFORE_YIELDING == 0
            && signal() == Signal.PROFILES
            && outcome.retryAfterMillis() <= 0;
    Outbox.Parcel newest = yielding ? outbox.takeNewestInstead() : null;
    if (newest != null) {
      if (send(newest).verdict() != Outcome.Verdict.RETRY) {
        parcel.overtaken++;
        return 0;
      }
      outbox.putBackAsNewest();
    }
    long backoffMillis =
        Math.min(MAX_BACKOFF_MILLIS, FIRST_BACKOFF_MILLIS << Math.min(failuresInARow, 10));
    return Math.max(
        Math.min(outcome.retryAfterMillis(), MAX_RETRY_AFTER_MILLIS),
        ThreadLocalRandom.current().nextLong(backoffMillis / 2, backoffMillis));
  }

  private Outcome send(Outbox.Parcel parcel) {
    long startNanos = System.nanoTime();
    Outcome outcome = transport.send(parcel.body);
    report(outcome);
    if (outcome.verdict() == Outcome.Verdict.RETRY) {
      counts.attemptsFailed.incrementAndGet();
      lastFailedAttemptNanos = startNanos;
    } else {
      settle(parcel, outcome.verdict() == Outcome.Verdict.ACCEPTED);
    }
    return outcome;
  }

  private void settle(Outbox.Parcel parcel, boolean delivered) {
    failuresInARow = 0;
    (delivered ? counts.requestsSent : counts.requestsRejected).incrementAndGet();
    (delivered ? counts.samplesSent : counts.samplesLost).addAndGet(parcel.samples);
    counts.bytesSent.addAndGet(delivered ? parcel.body.length : 0);
    outbox.settle(parcel);
  }

  /**
   * Says each problem once, or again if it is back after an hour, and says once that it has passed.
   */
  private void report(Outcome outcome) {
    if (!outcome.problem().isEmpty()) {
      Long seenNanos = problemsSaid.put(outcome.problem(), System.nanoTime());
      if (seenNanos == null || System.nanoTime() - seenNanos > SAY_AGAIN_AFTER_NANOS) {
        Log.say("sending " + signal() + " to " + destination + ": " + outcome.problem());
        failing = outcome.verdict() != Outcome.Verdict.ACCEPTED;
      }
    } else if (failing) {
      failing = false;
      Log.say("sending " + signal() + " to " + destination + " works again");
    }
  }
}
