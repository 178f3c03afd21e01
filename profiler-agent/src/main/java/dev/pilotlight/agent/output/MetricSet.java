package dev.pilotlight.agent.output;

/** Metrics that belong together. docs/metrics.md lists them all. */
public interface MetricSet {
  void declare(Instruments instruments);

  /** Records what has happened since the last export, just before the next. */
  default void update() {}
}
