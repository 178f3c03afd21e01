package dev.pilotlight.cli.report;

import dev.pilotlight.cli.data.Change;
import dev.pilotlight.cli.data.Merged;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A profile's hottest methods, as {@code report} and the viewer give them in JSON.
 *
 * @param snapshots what to divide the values by, for a type that averages
 * @param changes the largest gains and losses against a baseline; empty without one
 */
public record Summary(
    String type,
    String unit,
    long total,
    long snapshots,
    List<Merged.Method> methods,
    List<Change> changes) {
  public static Summary of(Merged profile, Optional<Merged> baseline, int top) {
    List<Change> changes =
        baseline.map(base -> Change.between(base, profile)).orElse(List.of()).stream()
            .sorted(Comparator.comparingDouble(change -> -Math.abs(change.points())))
            .limit(top)
            .toList();
    return new Summary(
        profile.type(),
        profile.unit(),
        profile.total(),
        profile.snapshots(),
        profile.methods().stream().limit(top).toList(),
        changes);
  }
}
