package dev.pilotlight.exporter.encoding;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Numbers distinct values from 1, in order of first use. Both formats reserve 0 for "none". It is
 * asked once for each frame of each stack, so it keeps plain numbers in open addressing.
 */
final class Table<T> {
  private final List<T> values = new ArrayList<>();

  /** A value's hash in the upper half, and its number in the lower. */
  private long[] slots = new long[256];

  int indexOf(T value) {
    int hash = value.hashCode() * 0x9e3779b9;
    for (int at = home(hash); slots[at] != 0; at = (at + 1) & (slots.length - 1)) {
      if ((int) (slots[at] >> 32) == hash
          && Objects.equals(values.get((int) slots[at] - 1), value)) {
        return (int) slots[at];
      }
    }
    values.add(value);
    if (2 * values.size() > slots.length) {
      long[] old = slots;
      slots = new long[4 * old.length];
      for (long slot : old) {
        if (slot != 0) {
          place(slot);
        }
      }
    }
    place((long) hash << 32 | values.size());
    return values.size();
  }

  private void place(long slot) {
    int at = home((int) (slot >> 32));
    while (slots[at] != 0) {
      at = (at + 1) & (slots.length - 1);
    }
    slots[at] = slot;
  }

  private int home(int hash) {
    return hash >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
  }

  /** The value numbered 1 comes first. */
  List<T> values() {
    return values;
  }
}
