package dev.pilotlight.cli.data;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A method's share of its profile, in percent, before and after. */
public record Change(String name, double before, double after) {
  /** By the method's own share, and the largest gain first. */
  public static List<Change> between(Merged baseline, Merged profile) {
    Map<String, Double> before = shares(baseline);
    Map<String, Double> after = shares(profile);
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .map(
            name -> new Change(name, before.getOrDefault(name, 0.0), after.getOrDefault(name, 0.0)))
        .sorted(Comparator.comparingDouble(Change::points).reversed().thenComparing(Change::name))
        .toList();
  }

  public double points() {
    return after - before;
  }

  private static Map<String, Double> shares(Merged profile) {
    long total = profile.total();
    return profile.methods().stream()
        .filter(method -> method.self() != 0 && total != 0)
        .collect(Collectors.toMap(Merged.Method::name, method -> 100.0 * method.self() / total));
  }
}
