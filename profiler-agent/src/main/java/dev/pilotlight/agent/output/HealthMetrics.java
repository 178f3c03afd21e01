package dev.pilotlight.agent.output;

import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.ProcessCounters;
import dev.pilotlight.agent.sampling.Cost;
import dev.pilotlight.agent.sampling.Intervals;
import dev.pilotlight.agent.sampling.SamplerStatus;
import dev.pilotlight.exporter.delivery.Channel;
import dev.pilotlight.exporter.delivery.DeliveryCounts;
import dev.pilotlight.exporter.metrics.MetricRequest;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** The agent's own health, under {@code pilotlight.agent}. */
public record HealthMetrics(
    Host host, SampleCounts counts, SamplerStatus sampler, List<Channel> channels)
    implements MetricSet {
  private static final String PREFIX = "pilotlight.agent.";

  @Override
  public void addTo(MetricRequest out) {
    if (ProcessCounters.HAS_MANAGEMENT) {
      out.seconds(PREFIX + "cpu.time", host.threads().cpuNanos(host.counters()));
    }
    addSamples(out);
    addSampler(out);
    for (Channel channel : channels) {
      addDelivery(out, channel.signal().toString(), channel.counts());
    }
  }

  private void addSamples(MetricRequest out) {
    addTally(out, "taken", "source", counts.taken);
    addTally(out, "folded", "reason", counts.folded);
    addTally(out, "dropped", "reason", counts.dropped);
    long sent = 0;
    long lost = 0;
    for (Channel channel : channels) {
      sent += channel.counts().samplesSent.get();
      lost += channel.counts().samplesLost.get();
    }
    out.counter(PREFIX + "samples.sent", "{sample}", sent);
    out.counter(PREFIX + "samples.dropped", "{sample}", lost, "reason", "not_delivered");
  }

  private static void addTally(
      MetricRequest out, String name, String key, SampleCounts.Tally tally) {
    tally.forEach(
        (value, total) -> out.counter(PREFIX + "samples." + name, "{sample}", total, key, value));
  }

  private void addSampler(MetricRequest out) {
    Intervals intervals = sampler.intervals();
    Cost cost = sampler.cost();
    out.seconds(PREFIX + "blind.time", sampler.blindNanos());
    out.gauge(PREFIX + "sampling", "{state}", intervals == null ? 0 : 1);
    if (cost != null) {
      out.gauge(PREFIX + "cpu.cost", "{cpu}", cost.cores());
      if (Double.isFinite(cost.budgetCores())) {
        out.gauge(PREFIX + "cpu.budget", "{cpu}", cost.budgetCores());
      }
    }
    if (intervals != null) {
      addInterval(out, "cpu", "s", intervals.cpuNanos() / 1e9);
      addInterval(out, "wall", "s", intervals.wallNanos() / 1e9);
      addInterval(out, "lock", "s", intervals.lockNanos() / 1e9);
      addInterval(out, "alloc", "By", (double) intervals.allocBytes());
    }
  }

  private static void addInterval(MetricRequest out, String kind, String unit, double value) {
    if (value > 0) {
      out.gauge(PREFIX + kind + ".interval", unit, value);
    }
  }

  private static void addDelivery(MetricRequest out, String signal, DeliveryCounts delivery) {
    ObjLongConsumer<String> exports =
        (outcome, count) ->
            out.counter(
                PREFIX + "exports", "{request}", count, "outcome", outcome, "signal", signal);
    exports.accept("sent", delivery.requestsSent.get());
    exports.accept("failed", delivery.attemptsFailed.get());
    exports.accept("rejected", delivery.requestsRejected.get());
    exports.accept("dropped", delivery.requestsDropped.get());
    out.counter(PREFIX + "sent", "By", delivery.bytesSent.get(), "signal", signal);
    out.level(PREFIX + "queued", "By", delivery.bytesQueued.get(), "signal", signal);
  }
}
