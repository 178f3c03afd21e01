package dev.pilotlight.cli.view;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Row;
import dev.pilotlight.cli.data.Series;
import dev.pilotlight.cli.report.FlamePage;
import dev.pilotlight.cli.report.Summary;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** What the page shows of the profiles that a query picks. */
final class ProfileView {
  private static final int TOP_METHODS = 30;
  private static final int MAX_CHOICES = 300;

  private final Query query;
  private final List<Series> all;
  private final List<String> types;
  private final List<Series> ofType;
  private final String type;

  ProfileView(List<Series> all, Query query) {
    this.query = query;
    this.all = all;
    List<Series> ofService =
        all.stream().filter(series -> query.takesService(series.attributes())).toList();
    types = ofService.stream().map(Series::type).distinct().sorted(Series.USUAL_FIRST).toList();
    type = query.get("type").isEmpty() && !types.isEmpty() ? types.get(0) : query.get("type");
    ofType = ofService.stream().filter(series -> series.type().equals(type)).toList();
  }

  String flamePage() throws IOException {
    return FlamePage.of(merged("range"), baseline());
  }

  Map<String, Object> overview() {
    return Map.of(
        "services",
            all.stream()
                .map(series -> Query.serviceOf(series.attributes()))
                .distinct()
                .sorted()
                .toList(),
        "types", types,
        "choices", choices(),
        "timeline", timeline(),
        "summary", Summary.of(merged("range"), baseline(), TOP_METHODS));
  }

  Merged merged(String rangeName) {
    Merged merged = new Merged(type, ofType.isEmpty() ? "" : ofType.get(0).unit());
    LongPredicate range = query.range(rangeName);
    Predicate<Row> rows = query.rows();
    ofType.stream()
        .filter(series -> range.test(series.middleMillis()))
        .forEach(series -> merged.add(series, rows));
    return merged;
  }

  private Optional<Merged> baseline() {
    return query.get("base").isEmpty() ? Optional.empty() : Optional.of(merged("base"));
  }

  /** The values of each filter that has a list. */
  private Map<String, Set<String>> choices() {
    Map<String, Set<String>> choices =
        Map.of("endpoint", new TreeSet<>(), "pool", new TreeSet<>(), "label", new TreeSet<>());
    ofType.stream()
        .flatMap(series -> series.rows().stream())
        .map(Row::labels)
        .distinct()
        .forEach(
            labels -> {
              BiConsumer<String, String> offer =
                  (filter, value) -> {
                    Set<String> values = requireNonNull(choices.get(filter));
                    if (values.size() < MAX_CHOICES) {
                      values.add(value);
                    }
                  };
              offer.accept("endpoint", labels.getOrDefault("endpoint", Query.NONE));
              offer.accept("pool", labels.getOrDefault("thread.pool", Query.NONE));
              labels.forEach(
                  (key, value) -> {
                    if (!key.matches("endpoint|thread\\.pool|trace_id|span_id")) {
                      offer.accept("label", key + "=" + value);
                    }
                  });
            });
    return choices;
  }

  /**
   * Seconds, and a rate for each second, or a state's level. Each instance's windows are spread
   * over them.
   */
  private List<Collection<? extends Number>> timeline() {
    long firstMillis = ofType.stream().mapToLong(Series::startMillis).min().orElse(0);
    long lastMillis =
        ofType.stream()
            .mapToLong(series -> series.startMillis() + series.durationMillis())
            .max()
            .orElse(0);
    double stepMillis = Math.max(1_000, ((double) lastMillis - (double) firstMillis) / 600);
    NavigableMap<Double, Double> points = new TreeMap<>();
    Predicate<Row> rows = query.rows();
    for (Series series : ofType) {
      double total =
          series.rows().stream().filter(rows).mapToDouble(row -> (double) row.value()).sum();
      if (Series.isState(type) || series.durationMillis() <= 0) {
        points.merge(Math.floor((double) series.middleMillis() / 100) / 10, total, Double::sum);
        continue;
      }
      double from = (double) (series.startMillis() - firstMillis) / stepMillis;
      double to = from + (double) series.durationMillis() / stepMillis;
      for (int step = (int) Math.max(0, from); step < Math.min(to, 601); step++) {
        double share = (Math.min(to, step + 1) - Math.max(from, step)) / (to - from);
        points.merge(
            ((double) firstMillis + (step + 0.5) * stepMillis) / 1_000,
            total * share * 1_000 / stepMillis,
            Double::sum);
      }
    }
    return List.of(points.keySet(), points.values());
  }
}
