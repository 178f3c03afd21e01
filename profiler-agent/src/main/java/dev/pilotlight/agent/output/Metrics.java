package dev.pilotlight.agent.output;

import dev.pilotlight.agent.config.Identity;
import dev.pilotlight.exporter.delivery.Channel;
import dev.pilotlight.exporter.metrics.MetricSender;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends the metrics, with each window or at an interval of their own. Owned by the window thread.
 */
public final class Metrics {
  private final Optional<Channel> channel;
  private final Identity identity;
  private final Optional<Duration> interval;
  private final List<MetricSet> sets;
  private boolean standardOnes;
  private @Nullable MetricSender sender;
  private long sentNanos = System.nanoTime();

  public Metrics(
      Optional<Channel> channel,
      Identity identity,
      Optional<Duration> interval,
      List<MetricSet> sets) {
    this.channel = channel;
    this.identity = identity;
    this.interval = interval;
    this.sets = sets;
  }

  public void includeStandardOnes(boolean include) {
    standardOnes = include;
  }

  public void sendIfDue(boolean windowClosed) {
    // Half a tick early, so that an interval of whole seconds is not missed by a hair.
    if (interval
        .map(own -> System.nanoTime() - sentNanos >= own.minusMillis(100).toNanos())
        .orElse(windowClosed)) {
      send();
    }
  }

  public void send() {
    if (channel.isEmpty()) {
      return;
    }
    sentNanos = System.nanoTime();
    if (sender == null) {
      // The SDK loads only now, to keep it out of the application's start-up.
      MetricSender created = new MetricSender(channel.get());
      sets.forEach(set -> set.declare(new Instruments(created.meter())));
      sender = created;
    }
    sets.forEach(MetricSet::update);
    sender.send(identity.attributes(), name -> standardOnes || !name.startsWith("jvm."));
  }
}
