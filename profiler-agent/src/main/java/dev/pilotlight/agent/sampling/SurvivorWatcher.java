package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.Window;
import java.util.List;

/**
 * Takes the sampled objects that outlive a recording. The engine reports them only when it stops,
 * from a small table, so the watcher has a say in intervals and restarts. Called by the window
 * thread.
 */
public interface SurvivorWatcher {
  /** The most that the engine holds. Once full, it takes no more until the next collection. */
  int TABLE_SIZE = 1024;

  long minIntervalBytes();

  /** Asked at each tick, and when a window closes. */
  boolean wantsSurvivors(long startNanos, long intervalBytes, boolean windowCloses);

  void accept(List<Survivor> survivors, long startNanos, long intervalBytes, Window window);
}
