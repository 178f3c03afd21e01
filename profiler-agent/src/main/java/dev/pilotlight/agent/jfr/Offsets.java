package dev.pilotlight.agent.jfr;

import java.util.Arrays;

/**
 * Where in a chunk each constant of one type starts, for the types that the engine counts up from
 * 1.
 */
final class Offsets {
  /** Above these bits, a symbol's id has the number of its chunk. */
  private static final int INDEX_MASK = (1 << 24) - 1;

  private int[] byIndex = new int[1024];

  void put(long id, int offset) {
    int index = (int) id & INDEX_MASK;
    if (index >= byIndex.length) {
      byIndex = Arrays.copyOf(byIndex, 2 * index);
    }
    byIndex[index] = offset;
  }

  /** Returns 0 if there is no such constant. */
  int get(long id) {
    int index = (int) id & INDEX_MASK;
    return index < byIndex.length ? byIndex[index] : 0;
  }
}
