package dev.pilotlight.agent.snapshot;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The heads of stack traces, by fingerprint. It holds only text, so it keeps no class loader alive.
 * Any thread may read it; the snapshot thread alone writes.
 */
final class TraceTable {
  private static final int SLOTS = 1 << 15;
  private static final int WAYS = 4;

  /** References, and distinct frames with their text: about 2 MB and 3 MB. */
  private static final int MAX_FRAMES = 500_000;

  private static final int MAX_DISTINCT_FRAMES = 20_000;

  /** Its final fields make it safe to read without a lock. */
  private static final class Entry {
    final long fingerprint;
    final StackTraceElement[] frames;

    Entry(long fingerprint, StackTraceElement[] frames) {
      this.fingerprint = fingerprint;
      this.frames = frames;
    }
  }

  private final @Nullable Entry[] entries = new Entry[SLOTS + WAYS];
  private final Map<StackTraceElement, StackTraceElement> distinct = new HashMap<>();
  private int frames;

  StackTraceElement @Nullable [] get(long fingerprint) {
    int first = slotOf(fingerprint);
    for (int slot = first; slot < first + WAYS; slot++) {
      Entry entry = entries[slot];
      if (entry != null && entry.fingerprint == fingerprint) {
        return entry.frames;
      }
    }
    return null;
  }

  /** When the table is full it starts afresh, which also rids it of code that is long gone. */
  void put(long fingerprint, StackTraceElement[] head) {
    if (frames + head.length > MAX_FRAMES || distinct.size() + head.length > MAX_DISTINCT_FRAMES) {
      Arrays.fill(entries, null);
      distinct.clear();
      frames = 0;
    }
    frames += head.length;
    Arrays.setAll(head, i -> distinct.computeIfAbsent(head[i], frame -> frame));
    int first = slotOf(fingerprint);
    int slot = first;
    while (slot < first + WAYS && entries[slot] != null) {
      slot++;
    }
    entries[slot < first + WAYS ? slot : first + ThreadLocalRandom.current().nextInt(WAYS)] =
        new Entry(fingerprint, head);
  }

  static int slotOf(long fingerprint) {
    return (int) (fingerprint >>> 40) & (SLOTS - 1);
  }
}
