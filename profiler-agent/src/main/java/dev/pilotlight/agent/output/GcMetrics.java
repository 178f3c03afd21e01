package dev.pilotlight.agent.output;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.agent.gc.GcFacts;
import dev.pilotlight.agent.gc.Pauses;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.ProcessCounters;
import dev.pilotlight.exporter.metrics.MetricRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;

/** Allocation, promotion, the live set and pauses. What the collector cannot give is absent. */
public final class GcMetrics implements MetricSet {
  private static final String PREFIX = "pilotlight.gc.";

  private final GcFacts facts;
  private final Clock clock;
  private final ProcessCounters counters;

  public GcMetrics(GcFacts facts, Host host) {
    this.facts = facts;
    this.clock = host.clock();
    this.counters = host.counters();
  }

  @Override
  public void addTo(MetricRequest out) {
    long nowNanos = clock.nanos();
    allocatedBytes().ifPresent(bytes -> out.counter(PREFIX + "allocated", "By", bytes));
    facts
        .promotion()
        .totals()
        .ifPresent(
            totals -> {
              out.counter(PREFIX + "promoted", "By", totals.bytes());
              out.counter(PREFIX + "promoted.imputed", "By", totals.imputedBytes());
            });
    facts
        .liveSet()
        .current()
        .ifPresent(
            now -> {
              String quality = now.quality().label();
              out.gauge(PREFIX + "live_set", "By", (double) now.bytes(), "quality", quality);
              out.gauge(
                  PREFIX + "live_set.age", "s", (nowNanos - now.nanos()) / 1e9, "quality", quality);
            });
    facts
        .liveSet()
        .growth(nowNanos)
        .ifPresent(rate -> out.gauge(PREFIX + "live_set.growth", "By/s", rate));
    facts
        .secondsUntilFull(nowNanos)
        .ifPresent(seconds -> out.gauge(PREFIX + "live_set.time_to_full", "s", seconds));
    addPauses(out, facts.pauses());
  }

  private void addPauses(MetricRequest out, Pauses pauses) {
    out.seconds(PREFIX + "pause.time", pauses.totalNanos());
    pauses
        .last()
        .ifPresent(
            pause ->
                out.gauge(
                    PREFIX + "pause.last_start",
                    "s",
                    (double) (pause.startNanos() + clock.epochOffsetNanos()) / 1e9));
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
}
