package dev.pilotlight.agent.gc;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pauses of the collector. Owned by the window thread. */
public final class Pauses {
  private static final int MAX_WAITING = 16_384;

  /** Named as in the JVM's notifications. */
  public record Pause(String name, String action, long startNanos, long durationNanos) {}

  private List<Pause> waiting = new ArrayList<>();
  private long totalNanos;
  private @Nullable Pause last;

  void add(Pause pause) {
    totalNanos += pause.durationNanos();
    last = pause;
    if (waiting.size() < MAX_WAITING) {
      waiting.add(pause);
    }
  }

  /** Returns the pauses since the last call. */
  public List<Pause> drain() {
    List<Pause> drained = waiting;
    waiting = new ArrayList<>();
    return drained;
  }

  public long totalNanos() {
    return totalNanos;
  }

  public Optional<Pause> last() {
    return Optional.ofNullable(last);
  }
}
