package dev.pilotlight.cli.report;

import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says in plain words what the agent's GC figures show. */
public final class MemoryFindings {
  private static final String PREFIX = "pilotlight.gc.";

  /** Above this share of allocation, promotion is worth a look. */
  private static final double PREMATURE_SHARE = 0.02;

  private MemoryFindings() {}

  /**
   * Returns sentences, most urgent first.
   *
   * @param figures values by the names of the metrics
   * @param profiles gives the profile of a type, if there is one
   */
  public static List<String> of(
      Map<String, String> figures, Function<String, Optional<Merged>> profiles) {
    List<String> findings = new ArrayList<>();
    if (number(figures, "pause.time").isEmpty()) {
      return findings;
    }
    number(figures, "live_set.growth")
        .ifPresent(
            growth ->
                findings.add(
                    "The live set grows "
                        + bytes(growth)
                        + "/s"
                        + number(figures, "live_set.time_to_full")
                            .map(seconds -> "; the heap is full in " + time(seconds))
                            .orElse("")
                        + heaviest(profiles.apply("inuse_space"))
                        + "."));
    double allocated = number(figures, "allocated").orElse(0.0);
    number(figures, "promoted")
        .filter(promoted -> allocated > 0)
        .ifPresent(
            promoted -> {
              double imputed = number(figures, "promoted.imputed").orElse(0.0);
              boolean premature =
                  promoted / allocated > PREMATURE_SHARE
                      && promoted - imputed > 2 * number(figures, "live_set").orElse(promoted);
              findings.add(
                  String.format(
                          Locale.ROOT,
                          "Of %s allocated, %s (%.1f%%) was promoted",
                          bytes(allocated),
                          bytes(promoted),
                          100 * promoted / allocated)
                      + (imputed > 0 ? " (" + bytes(imputed) + " of that imputed)" : "")
                      + (premature ? ", far more than stays alive: promotion is premature" : "")
                      + heaviest(profiles.apply("promoted_space"))
                      + ".");
            });
    findings.add(
        number(figures, "live_set")
            .map(
                live ->
                    "The live set is "
                        + bytes(live)
                        + " ("
                        + figures.get(PREFIX + "live_set.quality")
                        + ", "
                        + time(number(figures, "live_set.age").orElse(0.0))
                        + " old).")
            .orElse("The live set is not known until the collector has run."));
    number(figures, "pause.time")
        .ifPresent(
            seconds ->
                findings.add(
                    "GC pauses took " + Units.format(seconds * 1e9, "nanoseconds") + " in all."));
    return findings;
  }

  private static String heaviest(Optional<Merged> profile) {
    return profile
        .flatMap(
            merged ->
                merged.methods().stream()
                    .findFirst()
                    .filter(method -> !method.name().startsWith("["))
                    .map(
                        method ->
                            (2 * method.self() > merged.total()
                                    ? "; most of it comes from "
                                    : "; the largest part comes from ")
                                + method.name()))
        .orElse("");
  }

  private static Optional<Double> number(Map<String, String> figures, String name) {
    return numberOf(figures.get(PREFIX + name));
  }

  /** Empty for anything but a plain number that is not negative. */
  public static Optional<Double> numberOf(@Nullable String figure) {
    return Optional.ofNullable(figure)
        .filter(text -> text.matches("\\d{1,19}(\\.\\d+)?(E-?\\d{1,2})?"))
        .map(Double::valueOf);
  }

  private static String bytes(double value) {
    return Units.format(value, "bytes");
  }

  private static String time(double seconds) {
    if (seconds < 120) {
      return Math.round(seconds) + " seconds";
    }
    return seconds < 7_200
        ? Math.round(seconds / 60) + " minutes"
        : Math.round(seconds / 3_600) + " hours";
  }
}
