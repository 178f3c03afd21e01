package dev.pilotlight.agent.gc;

/** One notification from a collector, on our clock. */
record GcEvent(
    Type type,
    String name,
    String action,
    String cause,
    long startNanos,
    long endNanos,
    Heap before,
    Heap after) {
  enum Type {
    /** A pause that empties the young generation. On G1 it may collect old regions too. */
    YOUNG,
    /** A pause that collects the whole heap. */
    FULL,
    /** A pause within a concurrent cycle. */
    PAUSE,
    /** A concurrent cycle, which is no pause. */
    CYCLE
  }

  /** Bytes in use. A heap without generations is all old. */
  record Heap(long eden, long survivor, long old) {
    long young() {
      return eden + survivor;
    }

    long total() {
      return young() + old;
    }
  }

  long oldGrowth() {
    return after.old() - before.old();
  }
}
