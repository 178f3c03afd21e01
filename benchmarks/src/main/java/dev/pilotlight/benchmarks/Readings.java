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
    Collections.sort(values);
  }

  double quantile(double fraction) {
    double position = fraction * (values.size() - 1);
    double below = values.get((int) position);
    return below
        + (position - Math.floor(position)) * (values.get((int) Math.ceil(position)) - below);
  }

  double median() {
    return quantile(0.5);
  }

  /** The median, and the first and third quartiles. */
  String summary(String format) {
    return String.format(
        Locale.ROOT,
        format + " (" + format + " to " + format + ")",
        median(),
        quantile(0.25),
        quantile(0.75));
  }
}
