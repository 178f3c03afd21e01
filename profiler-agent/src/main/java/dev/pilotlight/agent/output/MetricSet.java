package dev.pilotlight.agent.output;

import dev.pilotlight.exporter.metrics.MetricRequest;

/** Metrics that belong together. docs/metrics.md lists them all. What is not known is left out. */
public interface MetricSet {
  void addTo(MetricRequest out);
}
