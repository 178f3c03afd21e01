package dev.pilotlight.agent.output;

import dev.pilotlight.agent.config.Identity;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.exporter.delivery.Channel;
import dev.pilotlight.exporter.log.Log;
import dev.pilotlight.exporter.metrics.MetricRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Sends the metrics, with each window or at an interval of their own. Owned by the window thread.
 */
public final class Metrics {
  private final Optional<Channel> channel;
  private final Identity identity;
  private final Optional<Duration> interval;

  private final long startEpochNanos = epochNanos();
  private List<MetricSet> sets = List.of();
  private long sentNanos = System.nanoTime();

  public Metrics(Optional<Channel> channel, Identity identity, Optional<Duration> interval) {
    this.channel = channel;
    this.identity = identity;
    this.interval = interval;
  }

  public void select(List<MetricSet> sets) {
    this.sets = sets;
  }

  public void sendIfDue(boolean windowClosed) throws IOException {
    // Half a tick early, so that an interval of whole seconds is not missed by a hair.
    if (interval
        .map(own -> System.nanoTime() - sentNanos >= own.minusMillis(100).toNanos())
        .orElse(windowClosed)) {
      send();
    }
  }

  public void send() throws IOException {
    if (channel.isEmpty()) {
      return;
    }
    sentNanos = System.nanoTime();
    MetricRequest request = new MetricRequest(startEpochNanos, epochNanos());
    for (MetricSet set : sets) {
      try {
        set.addTo(request);
      } catch (RuntimeException | InternalError e) {
        Log.fault("reading metrics", e);
      }
    }
    channel.get().post(request.encode(identity.attributes()), 0);
  }

  private static long epochNanos() {
    return Clock.SYSTEM.nanos() + Clock.SYSTEM.epochOffsetNanos();
  }
}
