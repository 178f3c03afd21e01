package dev.pilotlight.agent.threads;

import dev.pilotlight.exporter.model.Labels;
import java.util.Locale;

/** The labels of the {@code threads} profile. */
final class ThreadLabels {
  private ThreadLabels() {}

  static Labels of(Labels pool, Thread.State state, boolean virtual) {
    return pool.with("thread.state", state.name().toLowerCase(Locale.ROOT))
        .with("thread.kind", virtual ? "virtual" : "platform");
  }
}
