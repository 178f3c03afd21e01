package dev.pilotlight.exporter.encoding;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers distinct values from 1, in order of first use. Both formats reserve 0 for "none". */
final class Table<T> {
  private final Map<T, Integer> indices = new HashMap<>();
  private final List<T> values = new ArrayList<>();

  int indexOf(T value) {
    Integer index = indices.get(value);
    if (index == null) {
      values.add(value);
      index = values.size();
      indices.put(value, index);
    }
    return index;
  }

  /** The value numbered 1 comes first. */
  List<T> values() {
    return values;
  }
}
