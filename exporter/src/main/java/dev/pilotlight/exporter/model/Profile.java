package dev.pilotlight.exporter.model;

import java.util.List;

/** One kind's samples over one stretch of time. No two samples share stack, labels and link. */
public record Profile(
    Kind kind, long startEpochNanos, long durationNanos, long period, List<Sample> samples) {}
