package dev.pilotlight.agent.gc;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.Optional;
import java.util.OptionalDouble;

/** What the GC monitor has found out. Owned by the window thread. */
public record GcFacts(Promotion promotion, LiveSet liveSet, Pauses pauses, Sweeps sweeps) {
  public static GcFacts empty(long startNanos, long windowNanos) {
    return new GcFacts(
        new Promotion(), new LiveSet(startNanos, windowNanos), new Pauses(), new Sweeps());
  }

  /** The time until the live set, growing as it does, fills the heap. */
  public OptionalDouble secondsUntilFull(long nowNanos) {
    OptionalDouble growth = liveSet.growth(nowNanos);
    Optional<Reading> now = liveSet.current();
    if (growth.isEmpty() || now.isEmpty()) {
      return OptionalDouble.empty();
    }
    // The old generation must hold it all. Its limit is the whole heap's, where the split can move.
    long limitBytes =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getUsage().getMax())
            .max()
            .orElse(0);
    double seconds =
        (double) (limitBytes - now.get().bytes()) / growth.getAsDouble()
            - (double) (nowNanos - now.get().nanos()) / 1e9;
    return OptionalDouble.of(Math.max(0, seconds));
  }
}
