package dev.pilotlight.agent.gc;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** The readings of the live set, and what they say together. Thread-safe. */
public final class LiveSet {
  private static final int RECENT_WINDOWS = 60;

  private final Map<Quality, Reading> latest = new EnumMap<>(Quality.class);
  private final Map<Quality, LeakTrend> trends = new EnumMap<>(Quality.class);
  private final long startNanos;
  private final long windowNanos;

  LiveSet(long startNanos, long windowNanos) {
    this.startNanos = startNanos;
    this.windowNanos = windowNanos;
  }

  synchronized void add(long bytes, Quality quality, long nanos) {
    Reading reading = new Reading(bytes, quality, nanos);
    latest.put(quality, reading);
    if (quality != Quality.UNCOLLECTED) {
      trends.computeIfAbsent(quality, key -> new LeakTrend(startNanos, windowNanos)).add(reading);
    }
  }

  /** The best reading among those that are not much older than the newest. */
  public synchronized Optional<Reading> current() {
    long newestNanos = latest.values().stream().mapToLong(Reading::nanos).max().orElse(0);
    return latest.values().stream()
        .filter(reading -> newestNanos - reading.nanos() <= RECENT_WINDOWS * windowNanos)
        .findFirst();
  }

  /** Bytes a second, if the best quality that has enough readings shows lasting growth. */
  public synchronized OptionalDouble growth(long nowNanos) {
    for (LeakTrend trend : trends.values()) {
      if (trend.hasEnoughReadings(nowNanos)) {
        return trend.bytesPerSecond();
      }
    }
    return OptionalDouble.empty();
  }
}
