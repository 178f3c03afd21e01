package dev.pilotlight.agent.gc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Looks for lasting growth in readings of one quality. A slope is the median of the slopes between
 * all pairs of readings (Theil-Sen), which a few wild readings cannot move.
 */
final class LeakTrend {
  private static final int WARM_UP_WINDOWS = 12;
  private static final int MIN_SPAN_WINDOWS = 30;
  private static final int MIN_READINGS = 6;
  private static final int MAX_READINGS = 64;
  static final long MIN_GROWTH_BYTES = 8 << 20;

  /** Growth over the stretch must be this many times the typical distance from the line. */
  private static final double MIN_SIGNAL_TO_NOISE = 12;

  /** A pace, and how long it takes to stand out from the scatter. */
  record Leak(double bytesPerSecond, long nanosToShow) {}

  private final List<Reading> readings = new ArrayList<>();
  private final long warmNanos;
  private final long windowNanos;
  private Optional<Leak> leak = Optional.empty();
  private boolean judged;

  LeakTrend(long startNanos, long windowNanos) {
    this.warmNanos = startNanos + WARM_UP_WINDOWS * windowNanos;
    this.windowNanos = windowNanos;
  }

  void add(Reading reading) {
    long earliestNanos =
        readings.isEmpty() ? warmNanos : readings.get(readings.size() - 1).nanos() + windowNanos;
    if (reading.nanos() - earliestNanos < 0) {
      return;
    }
    if (readings.size() == MAX_READINGS) {
      thin(reading.nanos());
    }
    readings.add(reading);
    judged = false;
  }

  /**
   * Drops the reading whose neighbours are closest for their age, so that history reaches far back.
   */
  private void thin(long nowNanos) {
    IntStream.range(1, readings.size() - 1)
        .boxed()
        .min(
            Comparator.comparingDouble(
                i ->
                    (double) (readings.get(i + 1).nanos() - readings.get(i - 1).nanos())
                        / (double) (nowNanos - readings.get(i).nanos())))
        .ifPresent(i -> readings.remove((int) i));
  }

  /** Readings that stopped for longer than they lasted say nothing about today. */
  boolean hasEnoughReadings(long nowNanos) {
    return isEnough(readings)
        && nowNanos - readings.get(readings.size() - 1).nanos() < spanNanos(readings);
  }

  Optional<Leak> leak() {
    if (!judged) {
      leak = findLeak();
      judged = true;
    }
    return leak;
  }

  /**
   * The present pace of a leak that was found earlier, unless it has fallen to a third. This asks
   * for less than finding one does, so that noise or a change of pace does not interrupt an alert.
   */
  OptionalDouble paceOf(Leak known) {
    List<Reading> latest = readings;
    for (List<Reading> shorter = readings;
        isEnough(shorter) && spanNanos(shorter) >= known.nanosToShow();
        shorter = shorter.subList(1, shorter.size())) {
      latest = shorter;
    }
    double pace = slope(latest);
    return pace > known.bytesPerSecond() / 3 && endsOnItsLine(latest, pace)
        ? OptionalDouble.of(pace)
        : OptionalDouble.empty();
  }

  /** Tries ever shorter stretches that end now, since a leak may start at any time. */
  private Optional<Leak> findLeak() {
    for (List<Reading> stretch = readings;
        isEnough(stretch);
        stretch = stretch.subList(stretch.size() / 4, stretch.size())) {
      List<Reading> before =
          readings.subList(
              Math.max(0, readings.size() - 2 * stretch.size()),
              readings.size() - stretch.size() + 1);
      // Straight enough, but much slower than before: the tail of a warm-up.
      Optional<Leak> found =
          lastingGrowth(stretch)
              .filter(growth -> before.size() < 2 || slope(before) < 1.6 * growth.bytesPerSecond());
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private boolean isEnough(List<Reading> stretch) {
    return stretch.size() >= MIN_READINGS && spanNanos(stretch) >= MIN_SPAN_WINDOWS * windowNanos;
  }

  private static Optional<Leak> lastingGrowth(List<Reading> stretch) {
    double slope = slope(stretch);
    double clearBytes = Math.max(MIN_GROWTH_BYTES, MIN_SIGNAL_TO_NOISE * scatter(stretch, slope));
    if (slope * (double) spanNanos(stretch) / 1e9 < clearBytes || !endsOnItsLine(stretch, slope)) {
      return Optional.empty();
    }
    // Warm-up slows down, and a step is over at once. A leak keeps its pace in each third.
    for (int third = 0; third < 3; third++) {
      int last = stretch.size() - 1;
      double pace =
          slope(stretch.subList(last * third / 3, (last * (third + 1) + 2) / 3 + 1)) / slope;
      if (pace < 0.6 || pace > 1.6) {
        return Optional.empty();
      }
    }
    return Optional.of(new Leak(slope, (long) (1e9 * clearBytes / slope)));
  }

  private static double slope(List<Reading> stretch) {
    DoubleStream.Builder slopes = DoubleStream.builder();
    for (int i = 0; i < stretch.size(); i++) {
      for (Reading later : stretch.subList(i + 1, stretch.size())) {
        slopes.add(
            (double) (later.bytes() - stretch.get(i).bytes())
                * 1e9
                / (double) (later.nanos() - stretch.get(i).nanos()));
      }
    }
    return Medians.of(slopes.build());
  }

  /** Medians overlook one reading, though it may be the only one in hours. */
  private static boolean endsOnItsLine(List<Reading> stretch, double slope) {
    return -distances(stretch, slope)[stretch.size() - 1]
        < slope * (double) spanNanos(stretch) / 1e9 / 2;
  }

  private static double scatter(List<Reading> stretch, double slope) {
    return Medians.of(Arrays.stream(distances(stretch, slope)).map(Math::abs));
  }

  /** How many bytes each reading is above the line. */
  private static double[] distances(List<Reading> stretch, double slope) {
    long originNanos = stretch.get(0).nanos();
    double[] offsets =
        stretch.stream()
            .mapToDouble(
                reading ->
                    (double) reading.bytes()
                        - slope * (double) (reading.nanos() - originNanos) / 1e9)
            .toArray();
    double middle = Medians.of(Arrays.stream(offsets));
    return Arrays.stream(offsets).map(offset -> offset - middle).toArray();
  }

  private static long spanNanos(List<Reading> stretch) {
    return stretch.get(stretch.size() - 1).nanos() - stretch.get(0).nanos();
  }
}
