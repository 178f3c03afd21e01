package dev.pilotlight.cli.data;

import java.util.Map;

/**
 * One export of a JVM's metrics.
 *
 * @param values by name, summed over their attributes, as text like the comments of a pprof file
 */
public record Figures(Map<String, String> resource, long timeMillis, Map<String, String> values) {
  public static final String HEAP_USED = "heap.used";
}
