package dev.pilotlight.agent.output;

import static dev.pilotlight.agent.output.Instruments.attribute;

import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.ProcessCounters;
import dev.pilotlight.agent.sampling.Cost;
import dev.pilotlight.agent.sampling.Intervals;
import dev.pilotlight.agent.sampling.SamplerStatus;
import dev.pilotlight.exporter.delivery.Channel;
import dev.pilotlight.exporter.delivery.DeliveryCounts;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The agent's own health, under {@code pilotlight.agent}. */
public record HealthMetrics(
    Host host, SampleCounts counts, SamplerStatus sampler, List<Channel> channels)
    implements MetricSet {
  private static final String PREFIX = "pilotlight.agent.";

  @Override
  public void declare(Instruments instruments) {
    if (ProcessCounters.HAS_MANAGEMENT) {
      instruments.seconds(
          PREFIX + "cpu.time", out -> out.record(host.threads().cpuNanos(host.counters()) / 1e9));
    }
    declareSamples(instruments);
    declareSampler(instruments);
    declareDelivery(instruments);
  }

  private void declareSamples(Instruments instruments) {
    instruments.counter(
        PREFIX + "samples.taken", "{sample}", out -> report(counts.taken, "source", out));
    instruments.counter(
        PREFIX + "samples.folded", "{sample}", out -> report(counts.folded, "reason", out));
    instruments.counter(
        PREFIX + "samples.sent",
        "{sample}",
        out -> out.record(sum(delivery -> delivery.samplesSent)));
    instruments.counter(
        PREFIX + "samples.dropped",
        "{sample}",
        out -> {
          report(counts.dropped, "reason", out);
          out.record(sum(delivery -> delivery.samplesLost), attribute("reason", "not_delivered"));
        });
  }

  private void declareSampler(Instruments instruments) {
    instruments.seconds(PREFIX + "blind.time", out -> out.record(sampler.blindNanos() / 1e9));
    instruments.gauge(
        PREFIX + "sampling", "{state}", out -> out.record(sampler.intervals() == null ? 0 : 1));
    cost(instruments, "cpu.cost", Cost::cores);
    cost(instruments, "cpu.budget", Cost::budgetCores);
    interval(instruments, "cpu", "s", now -> now.cpuNanos() / 1e9);
    interval(instruments, "wall", "s", now -> now.wallNanos() / 1e9);
    interval(instruments, "lock", "s", now -> now.lockNanos() / 1e9);
    interval(instruments, "alloc", "By", now -> (double) now.allocBytes());
  }

  private void cost(Instruments instruments, String name, ToDoubleFunction<Cost> value) {
    instruments.gauge(
        PREFIX + name,
        "{cpu}",
        out -> {
          Cost last = sampler.cost();
          if (last != null && Double.isFinite(value.applyAsDouble(last))) {
            out.record(value.applyAsDouble(last));
          }
        });
  }

  private void interval(
      Instruments instruments, String kind, String unit, ToDoubleFunction<Intervals> value) {
    instruments.gauge(
        PREFIX + kind + ".interval",
        unit,
        out -> {
          Intervals now = sampler.intervals();
          if (now != null && value.applyAsDouble(now) > 0) {
            out.record(value.applyAsDouble(now));
          }
        });
  }

  private void declareDelivery(Instruments instruments) {
    instruments.counter(
        PREFIX + "exports",
        "{request}",
        out -> {
          bySignal(out, attribute("outcome", "sent"), delivery -> delivery.requestsSent);
          bySignal(out, attribute("outcome", "failed"), delivery -> delivery.attemptsFailed);
          bySignal(out, attribute("outcome", "rejected"), delivery -> delivery.requestsRejected);
          bySignal(out, attribute("outcome", "dropped"), delivery -> delivery.requestsDropped);
        });
    instruments.counter(
        PREFIX + "sent",
        "By",
        out -> bySignal(out, Attributes.empty(), delivery -> delivery.bytesSent));
    instruments.level(
        PREFIX + "queued",
        "By",
        out -> bySignal(out, Attributes.empty(), delivery -> delivery.bytesQueued));
  }

  private void bySignal(
      ObservableLongMeasurement out,
      Attributes attributes,
      Function<DeliveryCounts, AtomicLong> count) {
    for (Channel channel : channels) {
      out.record(
          count.apply(channel.counts()).get(),
          attributes.toBuilder().put("signal", channel.signal().toString()).build());
    }
  }

  private long sum(Function<DeliveryCounts, AtomicLong> count) {
    return channels.stream().mapToLong(channel -> count.apply(channel.counts()).get()).sum();
  }

  private static void report(SampleCounts.Tally tally, String key, ObservableLongMeasurement out) {
    tally.forEach((name, total) -> out.record(total, attribute(key, name)));
  }
}
