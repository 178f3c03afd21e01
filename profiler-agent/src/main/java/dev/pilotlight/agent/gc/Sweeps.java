package dev.pilotlight.agent.gc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the latest collections mean for objects that were sampled before them. Owned by the window
 * thread.
 */
public final class Sweeps {
  private static final int REMEMBERED = 512;

  /**
   * A finished collection. Whatever was unreachable at its start is gone, unless it was old.
   *
   * @param garbageBytes allocated since the one before
   * @param youngBytes left in the young generation
   */
  public record Sweep(long startNanos, long garbageBytes, long youngBytes, long usedBytes) {}

  private final Deque<Sweep> latest = new ArrayDeque<>();
  private OptionalLong oldStartNanos = OptionalLong.empty();
  private long largestYoungBytes = Long.MAX_VALUE;

  void add(Sweep sweep) {
    latest.addLast(sweep);
    if (latest.size() > REMEMBERED) {
      latest.removeFirst();
    }
  }

  void oldCollected(long startNanos) {
    oldStartNanos = OptionalLong.of(startNanos);
  }

  public Optional<Sweep> latest() {
    return Optional.ofNullable(latest.peekLast());
  }

  /** Oldest first. */
  public List<Sweep> since(long nanos) {
    List<Sweep> later = new ArrayList<>(latest.size());
    for (Sweep sweep : latest) {
      if (sweep.startNanos() - nanos > 0) {
        later.add(sweep);
      }
    }
    return later;
  }

  /** When the latest finished collection of old objects started. */
  public OptionalLong oldStartNanos() {
    return oldStartNanos;
  }

  /** A larger object is born old, and so is never promoted. */
  public long largestYoungBytes() {
    return largestYoungBytes;
  }

  void largestYoungBytes(long bytes) {
    largestYoungBytes = bytes;
  }
}
