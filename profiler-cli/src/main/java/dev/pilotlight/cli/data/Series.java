package dev.pilotlight.cli.data;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One value type of one profile.
 *
 * @param attributes the resource's, and the other facts that a file's comments give
 */
public record Series(
    String type,
    String unit,
    long startMillis,
    long durationMillis,
    Map<String, String> attributes,
    List<Row> rows) {
  private static final Set<String> STATES =
      Set.of("inuse_space", "inuse_objects", "threads", "goroutine");

  private static final List<String> USUAL =
      List.of("cpu", "wall", "alloc_space", "delay", "inuse_space", "promoted_space", "threads");

  /** Orders the names of types. */
  public static final Comparator<String> USUAL_FIRST =
      Comparator.<String>comparingInt(
              name -> USUAL.contains(name) ? USUAL.indexOf(name) : USUAL.size())
          .thenComparing(name -> name);

  public long middleMillis() {
    return startMillis + durationMillis / 2;
  }

  /** CPU ticks say nothing new beside CPU time. */
  public static boolean isRedundant(String type, Collection<String> allTypes) {
    return type.equals("samples") && allTypes.contains("cpu");
  }

  /** A state averages over time, where the other types sum. */
  public static boolean isState(String type) {
    return STATES.contains(type);
  }
}
