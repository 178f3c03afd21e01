package dev.pilotlight.exporter.delivery;

import java.util.concurrent.atomic.AtomicLong;

/** What became of one signal's requests, since the start. Any thread may read it. */
public final class DeliveryCounts {
  public final AtomicLong requestsSent = new AtomicLong();
  public final AtomicLong bytesSent = new AtomicLong();
  public final AtomicLong attemptsFailed = new AtomicLong();
  public final AtomicLong requestsRejected = new AtomicLong();
  public final AtomicLong requestsDropped = new AtomicLong();
  public final AtomicLong samplesSent = new AtomicLong();
  public final AtomicLong samplesLost = new AtomicLong();
  public final AtomicLong bytesQueued = new AtomicLong();
}
