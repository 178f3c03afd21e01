package dev.pilotlight.agent.threads;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Virtual threads by state, as of the latest census. Thread-safe. */
public final class VirtualThreadCounts {
  private static final List<Thread.State> STATES =
      List.of(
          Thread.State.RUNNABLE,
          Thread.State.BLOCKED,
          Thread.State.WAITING,
          Thread.State.TIMED_WAITING);

  private volatile Map<Thread.State, Double> byState = Map.of();

  private volatile boolean everSeen;

  void update(Map<Place, Survey.Count> groups) {
    Map<Thread.State, Double> counts = new EnumMap<>(Thread.State.class);
    STATES.forEach(state -> counts.put(state, 0.0));
    groups.forEach(
        (place, count) ->
            counts.merge(place.state(), place.virtual() ? count.threads() : 0, Double::sum));
    byState = counts;
    if (counts.values().stream().anyMatch(count -> count > 0)) {
      everSeen = true;
    }
  }

  public boolean wereEverSeen() {
    return everSeen;
  }

  /** Empty before the first census. */
  public Map<Thread.State, Double> byState() {
    return byState;
  }
}
