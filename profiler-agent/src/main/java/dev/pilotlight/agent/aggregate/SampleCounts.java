package dev.pilotlight.agent.aggregate;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjLongConsumer;

/** What became of the samples, since the start. Thread-safe. */
public final class SampleCounts {
  /** Running totals by name. */
  public static final class Tally {
    private final Map<String, LongAdder> totals = new ConcurrentHashMap<>();

    public void add(String name, long amount) {
      totals.computeIfAbsent(name, key -> new LongAdder()).add(amount);
    }

    public void forEach(ObjLongConsumer<String> action) {
      totals.forEach((name, total) -> action.accept(name, total.sum()));
    }
  }

  /** By source. */
  public final Tally taken = new Tally();

  /** By reason. These are in no profile. */
  public final Tally dropped = new Tally();

  /** By reason. These are in a profile's total, but have lost some detail. */
  public final Tally folded = new Tally();
}
