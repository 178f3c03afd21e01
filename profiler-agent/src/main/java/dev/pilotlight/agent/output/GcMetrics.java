package dev.pilotlight.agent.output;

import static dev.pilotlight.agent.output.Instruments.attribute;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.agent.gc.GcFacts;
import dev.pilotlight.agent.gc.Pauses;
import dev.pilotlight.agent.gc.Reading;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.ProcessCounters;
import io.opentelemetry.api.metrics.DoubleHistogram;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Allocation, promotion, the live set and pauses. What the collector cannot give is absent. */
public final class GcMetrics implements MetricSet {
  private static final String PREFIX = "pilotlight.gc.";

  private final GcFacts facts;
  private final Clock clock;
  private final ProcessCounters counters;

  private @Nullable DoubleHistogram durations;

  public GcMetrics(GcFacts facts, Host host) {
    this.facts = facts;
    this.clock = host.clock();
    this.counters = host.counters();
  }

  @Override
  public void declare(Instruments instruments) {
    instruments.counter(PREFIX + "allocated", "By", out -> allocatedBytes().ifPresent(out::record));
    instruments.counter(
        PREFIX + "promoted",
        "By",
        out -> facts.promotion().totals().ifPresent(totals -> out.record(totals.bytes())));
    instruments.counter(
        PREFIX + "promoted.imputed",
        "By",
        out -> facts.promotion().totals().ifPresent(totals -> out.record(totals.imputedBytes())));
    ofLiveSet(instruments, "live_set", "By", now -> (double) now.bytes());
    ofLiveSet(instruments, "live_set.age", "s", now -> (clock.nanos() - now.nanos()) / 1e9);
    instruments.gauge(
        PREFIX + "live_set.growth",
        "By/s",
        out -> facts.liveSet().growth(clock.nanos()).ifPresent(out::record));
    instruments.gauge(
        PREFIX + "live_set.time_to_full",
        "s",
        out -> facts.secondsUntilFull(clock.nanos()).ifPresent(out::record));
    instruments.seconds(
        PREFIX + "pause.time", out -> out.record(facts.pauses().totalNanos() / 1e9));
    instruments.gauge(
        PREFIX + "pause.last_start",
        "s",
        out ->
            facts
                .pauses()
                .last()
                .ifPresent(
                    pause ->
                        out.record(
                            (double) (pause.startNanos() + clock.epochOffsetNanos()) / 1e9)));
    durations =
        instruments
            .meter()
            .histogramBuilder("jvm.gc.duration")
            .setUnit("s")
            .setExplicitBucketBoundariesAdvice(List.of(0.01, 0.1, 1.0, 10.0))
            .build();
  }

  @Override
  public void update() {
    for (Pauses.Pause pause : facts.pauses().drain()) {
      requireNonNull(durations)
          .record(
              pause.durationNanos() / 1e9,
              attribute("jvm.gc.name", pause.name()).toBuilder()
                  .put("jvm.gc.action", pause.action())
                  .build());
    }
  }

  /** The main figures under their metrics' names, for the comments of pprof files. */
  public Map<String, String> asNotes() {
    Map<String, String> notes = new LinkedHashMap<>();
    allocatedBytes().ifPresent(bytes -> notes.put(PREFIX + "allocated", Long.toString(bytes)));
    facts
        .promotion()
        .totals()
        .ifPresent(
            totals -> {
              notes.put(PREFIX + "promoted", Long.toString(totals.bytes()));
              notes.put(PREFIX + "promoted.imputed", Long.toString(totals.imputedBytes()));
            });
    facts
        .liveSet()
        .current()
        .ifPresent(
            now -> {
              notes.put(PREFIX + "live_set", Long.toString(now.bytes()));
              notes.put(
                  PREFIX + "live_set.age",
                  Long.toString(NANOSECONDS.toSeconds(clock.nanos() - now.nanos())));
              notes.put(PREFIX + "live_set.quality", now.quality().label());
            });
    facts
        .liveSet()
        .growth(clock.nanos())
        .ifPresent(rate -> notes.put(PREFIX + "live_set.growth", Long.toString(Math.round(rate))));
    facts
        .secondsUntilFull(clock.nanos())
        .ifPresent(
            seconds ->
                notes.put(PREFIX + "live_set.time_to_full", Long.toString(Math.round(seconds))));
    notes.put(PREFIX + "pause.time", Double.toString(facts.pauses().totalNanos() / 1e9));
    return notes;
  }

  private OptionalLong allocatedBytes() {
    long bytes = counters.allocatedBytes();
    return bytes < 0 ? OptionalLong.empty() : OptionalLong.of(bytes);
  }

  private void ofLiveSet(
      Instruments instruments, String name, String unit, ToDoubleFunction<Reading> value) {
    instruments.gauge(
        PREFIX + name,
        unit,
        out ->
            facts
                .liveSet()
                .current()
                .ifPresent(
                    now ->
                        out.record(
                            value.applyAsDouble(now),
                            attribute("quality", now.quality().label()))));
  }
}
