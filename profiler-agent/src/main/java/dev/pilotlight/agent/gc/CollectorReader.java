package dev.pilotlight.agent.gc;

/**
 * Reads one family of collectors. docs/performance.md gives each formula's error. Owned by the
 * window thread.
 */
interface CollectorReader {
  /** What to log from now on, in the syntax of {@code -Xlog}. Empty for no log at all. */
  default String logSelection(long nowNanos) {
    return "";
  }

  /** A line that is not recognised must change nothing. Lines come before their notification. */
  default void onLine(String line, long nanos) {}

  /** {@code allocationRate} is in bytes a nanosecond, around the time of the collection. */
  void onEvent(GcEvent gc, double allocationRate);
}
