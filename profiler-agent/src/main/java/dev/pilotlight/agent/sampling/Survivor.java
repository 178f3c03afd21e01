package dev.pilotlight.agent.sampling;

import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Labels;

/** A sampled object that the collector had not freed when its recording stopped. */
public record Survivor(
    CallStack stack, Labels labels, long sizeBytes, double objects, long allocatedNanos) {
  /** The bytes that this sample stands for. */
  public double bytes() {
    return objects * (double) sizeBytes;
  }
}
