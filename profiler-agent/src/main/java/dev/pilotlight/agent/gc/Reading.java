package dev.pilotlight.agent.gc;

/** The live set at one moment. */
public record Reading(long bytes, Quality quality, long nanos) {}
