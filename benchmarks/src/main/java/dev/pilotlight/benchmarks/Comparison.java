package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Figures by profiler over several rounds, each with its ratio to a reference in the same round.
 */
final class Comparison {
  private record Cell(Readings values, Readings ratios) {}

  private final Map<String, Map<Profiler, Cell>> figures = new LinkedHashMap<>();

  /** Takes a round's totals, and compares what each profiler adds with what Pyroscope adds. */
  <T> void added(String figure, Map<Profiler, T> round, ToDoubleFunction<T> total) {
    double bare = total.applyAsDouble(requireNonNull(round.get(Profiler.NONE)));
    add(
        figure + " (ratio to Pyroscope)",
        round,
        result -> total.applyAsDouble(result) - bare,
        Profiler.PYROSCOPE);
  }

  <T> void absolute(String figure, Map<Profiler, T> round, ToDoubleFunction<T> value) {
    add(figure + " (ratio to no agent)", round, value, Profiler.NONE);
  }

  private <T> void add(
      String figure, Map<Profiler, T> round, ToDoubleFunction<T> value, Profiler reference) {
    double unit = value.applyAsDouble(requireNonNull(round.get(reference)));
    round.forEach(
        (profiler, result) -> {
          if (profiler != Profiler.NONE || reference == Profiler.NONE) {
            Cell cell =
                figures
                    .computeIfAbsent(figure, name -> new EnumMap<>(Profiler.class))
                    .computeIfAbsent(profiler, same -> new Cell(new Readings(), new Readings()));
            cell.values().add(value.applyAsDouble(result));
            cell.ratios().add(value.applyAsDouble(result) / unit);
          }
        });
  }

  void print() {
    figures.forEach(
        (figure, cells) -> {
          System.out.println("  " + figure);
          Cell noise = cells.get(Profiler.NOISE);
          Cell bare = cells.get(Profiler.NONE);
          double zero = bare == null ? 0 : bare.values().median();
          cells.forEach(
              (profiler, cell) ->
                  System.out.printf(
                      "    %-16s %-28s %-22s %s%n",
                      profiler,
                      cell.values().summary("%.1f"),
                      cell.ratios().summary("%.2f"),
                      noise != null
                              && profiler.compareTo(Profiler.NOISE) > 0
                              && Math.abs(cell.values().median() - zero)
                                  < noise.values().farthestFrom(zero)
                          ? "inside the noise"
                          : ""));
        });
  }
}
