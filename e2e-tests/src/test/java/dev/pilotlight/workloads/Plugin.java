package dev.pilotlight.workloads;

import java.util.function.Consumer;

/**
 * Loaded again and again by loaders of its own, and redefined, each time with other line numbers.
 */
public final class Plugin implements Consumer<Runnable> {
  @Override
  public void accept(Runnable next) {
    next.run();
  }
}
