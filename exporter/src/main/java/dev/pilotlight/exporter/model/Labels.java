package dev.pilotlight.exporter.model;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A sample's attributes, in key order. Immutable. */
public final class Labels {
  public static final int MAX_KEY_BYTES = 64;
  public static final int MAX_VALUE_BYTES = 256;
  public static final Labels NONE = new Labels(new TreeMap<>());

  private final SortedMap<String, String> entries;
  private final int hash;

  private Labels(SortedMap<String, String> entries) {
    this.entries = Collections.unmodifiableSortedMap(entries);
    this.hash = entries.hashCode();
  }

  /** Adds or replaces one label. An empty key or value changes nothing. */
  public Labels with(String key, String value) {
    if (key.isEmpty() || value.isEmpty()) {
      return this;
    }
    SortedMap<String, String> more = new TreeMap<>(entries);
    more.put(Text.fit(key, MAX_KEY_BYTES), Text.fit(value, MAX_VALUE_BYTES));
    return new Labels(more);
  }

  public Map<String, String> asMap() {
    return entries;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || (other instanceof Labels that && hash == that.hash && entries.equals(that.entries));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return entries.toString();
  }
}
