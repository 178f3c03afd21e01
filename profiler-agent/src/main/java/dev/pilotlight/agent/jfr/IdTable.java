package dev.pilotlight.agent.jfr;

import org.jspecify.annotations.Nullable;

/** A map from the recording's ids, in open addressing, since it is asked for each frame. */
public final class IdTable<T> {
  private long[] ids;
  private @Nullable Object[] values;
  private int shift;
  private int size;

  public IdTable(int expectedSize) {
    int capacity = 4 * Integer.highestOneBit(Math.max(1, expectedSize));
    ids = new long[capacity];
    values = new Object[capacity];
    shift = Long.numberOfLeadingZeros(capacity) + 1;
  }

  @SuppressWarnings("unchecked")
  public @Nullable T get(long id) {
    return (T) values[slotOf(id)];
  }

  public void put(long id, T value) {
    int slot = slotOf(id);
    size += values[slot] == null ? 1 : 0;
    ids[slot] = id;
    values[slot] = value;
    if (2 * size > ids.length) {
      grow();
    }
  }

  private int slotOf(long id) {
    int slot = (int) ((id * 0x9e3779b97f4a7c15L) >>> shift);
    while (ids[slot] != id && values[slot] != null) {
      slot = (slot + 1) & (ids.length - 1);
    }
    return slot;
  }

  private void grow() {
    // Both first, so that a full heap leaves the table as it was.
    long[] moreIds = new long[2 * ids.length];
    Object[] moreValues = new Object[moreIds.length];
    long[] oldIds = ids;
    @Nullable Object[] oldValues = values;
    ids = moreIds;
    values = moreValues;
    shift--;
    for (int old = 0; old < oldIds.length; old++) {
      if (oldValues[old] != null) {
        int slot = slotOf(oldIds[old]);
        ids[slot] = oldIds[old];
        values[slot] = oldValues[old];
      }
    }
  }
}
