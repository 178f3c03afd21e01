package dev.pilotlight.agent.gc;

import dev.pilotlight.exporter.metrics.Histogram;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pauses of the collector. Owned by the window thread. */
public final class Pauses {
  /** Those that the semantic conventions advise for {@code jvm.gc.duration}. */
  private static final List<Double> BOUNDS_SECONDS = List.of(0.01, 0.1, 1.0, 10.0);

  /** Named as in the JVM's notifications. */
  public record Pause(String name, String action, long startNanos, long durationNanos) {}

  private final Map<Map.Entry<String, String>, Histogram> seconds = new LinkedHashMap<>();
  private long totalNanos;
  private @Nullable Pause last;

  void add(Pause pause) {
    seconds
        .computeIfAbsent(
            Map.entry(pause.name(), pause.action()), key -> new Histogram(BOUNDS_SECONDS))
        .add(pause.durationNanos() / 1e9);
    totalNanos += pause.durationNanos();
    last = pause;
  }

  public Map<Map.Entry<String, String>, Histogram> secondsByNameAndAction() {
    return seconds;
  }

  public long totalNanos() {
    return totalNanos;
  }

  public Optional<Pause> last() {
    return Optional.ofNullable(last);
  }
}
