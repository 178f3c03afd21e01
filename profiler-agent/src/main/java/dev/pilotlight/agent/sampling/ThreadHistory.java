package dev.pilotlight.agent.sampling;

/** What weighing a sample needs to know about its thread, from one recording to the next. */
record ThreadHistory(SampledThreadNames names, PendingDraws draws, WallTime wall) {}
