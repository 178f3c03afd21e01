package dev.pilotlight.agent.context;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What one thread, platform or virtual, is working on now. Only that thread writes. */
final class ThreadState {
  final AtomicReference<@Nullable Object> otelContext = new AtomicReference<>();
  final AtomicReference<Label[]> labels = new AtomicReference<>(Label.NONE);

  /** A platform thread's own. A virtual thread uses that of whichever carrier it is on. */
  final @Nullable Track track;

  ThreadState(@Nullable Track track) {
    this.track = track;
  }

  @Nullable Activity activity() {
    return Activity.of(otelContext.get(), requireNonNull(labels.get()));
  }
}
