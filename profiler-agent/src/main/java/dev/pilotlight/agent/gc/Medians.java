package dev.pilotlight.agent.gc;

import java.util.stream.DoubleStream;

final class Medians {
  private Medians() {}

  /** The stream must not be empty. */
  static double of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
