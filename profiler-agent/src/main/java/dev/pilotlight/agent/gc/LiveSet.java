package dev.pilotlight.agent.gc;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The readings of the live set, and what they say together. Owned by the window thread. */
public final class LiveSet {
  private static final int RECENT_WINDOWS = 60;

  private final Map<Quality, Reading> latest = new EnumMap<>(Quality.class);
  private final Map<Quality, LeakTrend> trends = new EnumMap<>(Quality.class);
  private final long startNanos;
  private final long windowNanos;
  private LeakTrend.@Nullable Leak knownLeak;

  LiveSet(long startNanos, long windowNanos) {
    this.startNanos = startNanos;
    this.windowNanos = windowNanos;
  }

  void add(long bytes, Quality quality, long nanos) {
    Reading reading = new Reading(bytes, quality, nanos);
    latest.put(quality, reading);
    if (quality != Quality.UNCOLLECTED) {
      trends.computeIfAbsent(quality, key -> new LeakTrend(startNanos, windowNanos)).add(reading);
    }
  }

  /** The best reading among those that are not much older than the newest. */
  public Optional<Reading> current() {
    long newestNanos = latest.values().stream().mapToLong(Reading::nanos).max().orElse(0);
    return latest.values().stream()
        .filter(reading -> newestNanos - reading.nanos() <= RECENT_WINDOWS * windowNanos)
        .findFirst();
  }

  /** When growth stops, so may the old collections. Then only the use after young ones can tell. */
  private boolean hasStopped(Reading last, double bytesPerSecond) {
    Reading bound = latest.get(Quality.UNCOLLECTED);
    double expectedGrowth =
        bound == null ? 0 : bytesPerSecond * (double) (bound.nanos() - last.nanos()) / 1e9;
    return bound != null
        && expectedGrowth > LeakTrend.MIN_GROWTH_BYTES
        && (double) (bound.bytes() - last.bytes()) < expectedGrowth / 2;
  }

  /** Bytes a second, if the best quality that has enough readings shows lasting growth. */
  public OptionalDouble growth(long nowNanos) {
    for (Map.Entry<Quality, LeakTrend> trend : trends.entrySet()) {
      if (trend.getValue().hasEnoughReadings(nowNanos)) {
        OptionalDouble growth = follow(trend.getValue());
        return growth.isPresent()
                && hasStopped(requireNonNull(latest.get(trend.getKey())), growth.getAsDouble())
            ? OptionalDouble.empty()
            : growth;
      }
    }
    return OptionalDouble.empty();
  }

  /** A known leak stays known when readings of a better quality take over. */
  private OptionalDouble follow(LeakTrend trend) {
    Optional<LeakTrend.Leak> found = trend.leak();
    if (found.isPresent()) {
      knownLeak = found.get();
      return OptionalDouble.of(knownLeak.bytesPerSecond());
    }
    OptionalDouble pace = knownLeak == null ? OptionalDouble.empty() : trend.paceOf(knownLeak);
    if (pace.isEmpty()) {
      knownLeak = null;
    }
    return pace;
  }
}
