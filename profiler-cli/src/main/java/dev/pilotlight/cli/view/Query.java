package dev.pilotlight.cli.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pilotlight.cli.data.Row;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the page's address asks for. A missing or empty parameter takes everything. */
record Query(Map<String, String> parameters) {
  /** Stands for the samples that lack a label. */
  static final String NONE = "(none)";

  static Query parse(@Nullable String rawQuery) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : Objects.toString(rawQuery, "").split("&", 0)) {
      String[] nameAndValue = pair.split("=", 2);
      parameters.put(
          nameAndValue[0],
          nameAndValue.length == 2 ? URLDecoder.decode(nameAndValue[1], UTF_8) : "");
    }
    return new Query(parameters);
  }

  String get(String name) {
    return parameters.getOrDefault(name, "");
  }

  static String serviceOf(Map<String, String> resource) {
    return resource.getOrDefault("service.name", NONE);
  }

  boolean takesService(Map<String, String> resource) {
    return get("service").isEmpty() || get("service").equals(serviceOf(resource));
  }

  /** A range is {@code from-to} in milliseconds, and holds the profiles whose middle it holds. */
  LongPredicate range(String name) {
    if (get(name).isEmpty()) {
      return millis -> true;
    }
    String[] ends = get(name).split("-", 2);
    long from = Long.parseLong(ends[0]);
    long to = Long.parseLong(ends[ends.length - 1]);
    return millis -> millis >= from && millis <= to;
  }

  Predicate<Row> rows() {
    String[] label = get("label").split("=", 2);
    Map<String, String> wanted =
        new HashMap<>(
            Map.of(
                "endpoint",
                get("endpoint"),
                "thread.pool",
                get("pool"),
                "trace_id",
                get("trace").strip().toLowerCase(Locale.ROOT)));
    wanted.merge(label[0], label[label.length - 1], (filter, unused) -> filter);
    wanted.values().removeIf(String::isEmpty);
    return row ->
        wanted.isEmpty()
            || wanted.entrySet().stream()
                .allMatch(
                    filter ->
                        filter.getValue().equals(row.labels().getOrDefault(filter.getKey(), NONE)));
  }
}
