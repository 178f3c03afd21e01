package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Labels;

/** Takes each wall sample of the application's threads. Called by the window thread. */
public interface WallWatcher {
  void accept(Window window, CallStack stack, Labels pool, boolean sleeping, double nanos);
}
