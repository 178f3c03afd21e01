package dev.pilotlight.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one figure. */
final class Readings {
  private final List<Double> values = new ArrayList<>();

  void add(double value) {
    values.add(value);
  }

  double quantile(double fraction) {
    Collections.sort(values);
    double position = fraction * (values.size() - 1);
    double below = values.get((int) position);
    return below
        + (position - Math.floor(position)) * (values.get((int) Math.ceil(position)) - below);
  }

  double median() {
    return quantile(0.5);
  }

  double farthestFrom(double value) {
    return Math.max(value - quantile(0), quantile(1) - value);
  }

  /** The median, and the range: of all readings if they are few, and else of the middle half. */
  String summary(String format) {
    double tail = values.size() < 10 ? 0 : 0.25;
    return String.format(
        Locale.ROOT,
        format + " (" + format + " to " + format + ")",
        median(),
        quantile(tail),
        quantile(1 - tail));
  }
}
