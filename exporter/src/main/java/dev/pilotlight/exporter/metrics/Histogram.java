package dev.pilotlight.exporter.metrics;

import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Counts values by bucket, since the start. A bucket includes its upper bound. Not thread-safe. */
public final class Histogram {
  private final List<Double> bounds;
  private final List<Long> counts;
  private final DoubleSummaryStatistics summary = new DoubleSummaryStatistics();

  public Histogram(List<Double> bounds) {
    this.bounds = bounds;
    this.counts = new ArrayList<>(Collections.nCopies(bounds.size() + 1, 0L));
  }

  public void add(double value) {
    int bucket = 0;
    while (bucket < bounds.size() && value > bounds.get(bucket)) {
      bucket++;
    }
    counts.set(bucket, counts.get(bucket) + 1);
    summary.accept(value);
  }

  List<Double> bounds() {
    return bounds;
  }

  List<Long> counts() {
    return counts;
  }

  double sum() {
    return summary.getSum();
  }

  double min() {
    return summary.getMin();
  }

  double max() {
    return summary.getMax();
  }
}
