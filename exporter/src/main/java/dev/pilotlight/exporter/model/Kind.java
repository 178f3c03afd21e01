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

  private static ValueType count(String type) {
    return new ValueType(type, "count");
  }

  private static ValueType bytes(String type) {
    return new ValueType(type, "bytes");
  }
}
