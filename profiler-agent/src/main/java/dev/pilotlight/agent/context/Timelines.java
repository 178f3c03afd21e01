package dev.pilotlight.agent.context;

import dev.pilotlight.agent.aggregate.ContextHistory;
import dev.pilotlight.agent.aggregate.SampleContext;
import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.jvm.Handoff;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Joins samples to activities, by thread and time. Any thread may make a track; the rest is the
 * window thread's.
 */
final class Timelines implements ContextHistory {
  private static final int MAX_STRETCHES = 100_000;

  private final Handoff<Track.Stretch> reports = new Handoff<>(16_384);
  private final Map<Long, Track> tracks = new ConcurrentHashMap<>();
  private final Map<Long, NavigableMap<Long, Track.Stretch>> byThreadAndEnd = new HashMap<>();
  private volatile boolean used;
  private int stretches;
  private long forgotten;

  Track newTrack(ByteBuffer lastSample) {
    used = true;
    Track track = new Track(lastSample, reports);
    tracks.put(track.thread.getId(), track);
    return track;
  }

  @Override
  public @Nullable SampleContext at(long threadId, long nanos) {
    if (!used) {
      return null;
    }
    Track track = tracks.get(threadId);
    if (track != null) {
      Activity current = track.activity();
      if (nanos - track.reportedNanos() > 0) {
        return current;
      }
    }
    drain();
    Map.Entry<Long, Track.Stretch> next =
        byThreadAndEnd.getOrDefault(threadId, Collections.emptyNavigableMap()).ceilingEntry(nanos);
    return next != null && nanos - next.getValue().fromNanos() > 0
        ? next.getValue().activity()
        : null;
  }

  private void drain() {
    reports.drain(
        stretch -> {
          if (stretches < MAX_STRETCHES) {
            stretches++;
            stretch.activity().resolve();
            byThreadAndEnd
                .computeIfAbsent(stretch.threadId(), id -> new TreeMap<>())
                .put(stretch.toNanos(), stretch);
          } else {
            forgotten++;
          }
        });
  }

  void tidy(SampleCounts counts) {
    drain();
    forgotten += reports.takeRefusals();
    if (forgotten > 0) {
      counts.folded.add("links", forgotten);
      forgotten = 0;
    }
    tracks.values().removeIf(track -> !track.thread.isAlive());
  }

  /** Call it once every sample up to that time has been read. */
  void forgetBefore(long nanos) {
    drain();
    byThreadAndEnd.values().forEach(byEnd -> byEnd.headMap(nanos).clear());
    byThreadAndEnd.values().removeIf(Map::isEmpty);
    stretches = byThreadAndEnd.values().stream().mapToInt(Map::size).sum();
  }
}
