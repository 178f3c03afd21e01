package dev.pilotlight.agent.aggregate;

import org.jspecify.annotations.Nullable;

/**
 * Knows what each platform thread was working on when it was sampled. Called by the window thread.
 */
public interface ContextHistory {
  /** Null for nothing, and when in doubt. */
  @Nullable SampleContext at(long threadId, long nanos);
}
