package dev.pilotlight.agent.aggregate;

import dev.pilotlight.exporter.model.CallStack;

/**
 * Where the engine took a sample.
 *
 * @param threadId Java's id of the platform thread, or 0 for one of the JVM's own
 */
public record Origin(CallStack stack, String threadName, long threadId) {}
