package dev.pilotlight.exporter.model;

import java.util.List;

/**
 * A kind of profile. The type names decide how Pyroscope files the data: see docs/profiles.md.
 *
 * @param name starts the names of its pprof files
 * @param valueTypes one, or a count followed by its amount
 */
public record Kind(String name, List<ValueType> valueTypes, ValueType periodType) {
  private static final ValueType SPACE = new ValueType("space", "bytes");
  private static final ValueType WALL_TIME = new ValueType("wall", "nanoseconds");

  public static final Kind CPU =
      new Kind("cpu", List.of(count("samples")), new ValueType("cpu", "nanoseconds"));
  public static final Kind WALL = new Kind("wall", List.of(WALL_TIME), WALL_TIME);
  public static final Kind ALLOC =
      new Kind("alloc", List.of(count("alloc_objects"), bytes("alloc_space")), SPACE);
  public static final Kind LOCK =
      new Kind(
          "lock",
          List.of(count("contentions"), new ValueType("delay", "nanoseconds")),
          count("contentions"));

  public static final Kind LIVE_HEAP =
      new Kind("heap", List.of(count("inuse_objects"), bytes("inuse_space")), SPACE);
  public static final Kind PROMOTED = new Kind("promoted", List.of(bytes("promoted_space")), SPACE);
  public static final Kind THREADS =
      new Kind("threads", List.of(count("threads")), count("threads"));

  public static Kind probe(String name, String unit) {
    return new Kind(name, List.of(new ValueType(name, unit)), count("probe"));
  }

  /** A state describes a moment, where the other kinds sum over a stretch of time. */
  public boolean isState() {
    return name.equals(LIVE_HEAP.name) || name.equals(THREADS.name);
  }

  private static ValueType count(String type) {
    return new ValueType(type, "count");
  }

  private static ValueType bytes(String type) {
    return new ValueType(type, "bytes");
  }
}
