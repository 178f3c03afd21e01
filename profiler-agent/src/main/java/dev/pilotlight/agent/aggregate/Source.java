package dev.pilotlight.agent.aggregate;

import java.io.IOException;

/** Something that adds samples to windows. The window thread makes every call. */
public interface Source {
  /** Called when the source starts, and then at least once a second. */
  default void tick(Window window) throws IOException {}

  /** Adds everything up to now, since the window is about to close. */
  void collect(Window window) throws IOException;

  /** Takes the place of {@link #collect} for the last window. */
  default void stop(Window window) throws IOException {
    collect(window);
  }
}
