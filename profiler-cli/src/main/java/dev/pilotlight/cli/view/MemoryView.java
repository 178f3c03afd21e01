package dev.pilotlight.cli.view;

import dev.pilotlight.cli.data.Figures;
import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Series;
import dev.pilotlight.cli.report.MemoryFindings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the page shows of one JVM's heap: the one of the service that reported last. */
final class MemoryView {
  private static final String GC = "pilotlight.gc.";
  private static final String INSTANCE = "service.instance.id";

  private static final long SAME_TIME_MILLIS = 500;

  private MemoryView() {}

  static Map<String, Object> of(History history, Query query) {
    List<Figures> ofService =
        history.figures().stream()
            .filter(figures -> query.takesService(figures.resource()))
            .sorted(Comparator.comparingLong(Figures::timeMillis))
            .toList();
    Optional<Figures> latest =
        ofService.stream()
            .filter(figures -> figures.values().containsKey(GC + "pause.time"))
            .reduce((first, second) -> second);
    if (latest.isEmpty()) {
      return Map.of("findings", List.of());
    }
    String instance = latest.get().resource().getOrDefault(INSTANCE, "");
    Predicate<Map<String, String>> isOurs =
        resource -> resource.getOrDefault(INSTANCE, "").equals(instance);
    // A window's files, and its metrics, have the same figures at nearly the same time.
    NavigableMap<Long, Map<String, String>> byTime = new TreeMap<>();
    for (Figures figures : ofService) {
      if (isOurs.test(figures.resource())) {
        if (byTime.isEmpty() || figures.timeMillis() - byTime.lastKey() > SAME_TIME_MILLIS) {
          byTime.put(figures.timeMillis(), new HashMap<>());
        }
        figures.values().forEach(byTime.lastEntry().getValue()::putIfAbsent);
      }
    }

    // The later half of the time, in which start-up no longer shows.
    List<Series> recent =
        history.series().stream()
            .filter(
                series ->
                    isOurs.test(series.attributes())
                        && series.middleMillis() >= (byTime.firstKey() + byTime.lastKey()) / 2)
            .toList();
    Function<String, Optional<Merged>> profiles =
        type ->
            Optional.of(new ProfileView(recent, new Query(Map.of("type", type))).merged("range"));
    return Map.of(
        "instance", instance,
        "findings", MemoryFindings.of(latest.get().values(), profiles),
        "times", byTime.keySet().stream().map(millis -> millis / 1e3).toList(),
        "live", levels(byTime, GC + "live_set"),
        "used", levels(byTime, Figures.HEAP_USED),
        "allocated", rates(byTime, GC + "allocated"),
        "promoted", rates(byTime, GC + "promoted"),
        "paused", rates(byTime, GC + "pause.time"));
  }

  /** Null where a figure is absent, so that the chart has a gap and not a zero. */
  private static List<@Nullable Double> levels(
      NavigableMap<Long, Map<String, String>> byTime, String name) {
    List<@Nullable Double> levels = new ArrayList<>();
    byTime
        .values()
        .forEach(values -> levels.add(MemoryFindings.numberOf(values.get(name)).orElse(null)));
    return levels;
  }

  private static List<@Nullable Double> rates(
      NavigableMap<Long, Map<String, String>> byTime, String name) {
    List<@Nullable Double> totals = levels(byTime, name);
    List<Long> millis = List.copyOf(byTime.keySet());
    List<@Nullable Double> rates = new ArrayList<>();
    for (int i = 0, previous = -1; i < totals.size(); i++) {
      Double now = totals.get(i);
      Double before = previous < 0 ? null : totals.get(previous);
      rates.add(
          now == null || before == null || now < before
              ? null
              : 1e3 * (now - before) / (double) (millis.get(i) - millis.get(previous)));
      previous = now == null ? previous : i;
    }
    return rates;
  }
}
