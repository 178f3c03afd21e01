package dev.pilotlight.agent.aggregate;

import static java.util.concurrent.TimeUnit.HOURS;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Caps the distinct values of a label, each of which is a series in Pyroscope. A value that has not
 * been seen for an hour gives up its place. Owned by the window thread.
 */
public final class BoundedValues {
  public static final String OTHER = "other";

  private static final long FORGET_AFTER_NANOS = HOURS.toNanos(1);

  private final Map<String, Long> lastSeenNanos = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  public BoundedValues(int capacity) {
    this.capacity = capacity;
  }

  public boolean admits(String value, long nowNanos) {
    if (lastSeenNanos.size() >= capacity && !lastSeenNanos.containsKey(value)) {
      Iterator<Long> oldest = lastSeenNanos.values().iterator();
      if (nowNanos - oldest.next() < FORGET_AFTER_NANOS) {
        return false;
      }
      oldest.remove();
    }
    lastSeenNanos.put(value, nowNanos);
    return true;
  }
}
