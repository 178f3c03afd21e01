package dev.pilotlight.e2e.support;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.util.List;
import java.util.stream.Stream;

/** Finds things in JSON by dotted paths, where {@code *} is every element of an array. */
public record Json(JsonElement element) {
  public static Json parse(String text) {
    return new Json(JsonParser.parseString(text));
  }

  public List<Json> all(String path) {
    Stream<JsonElement> found = Stream.of(element);
    for (String step : path.split("\\.", 0)) {
      found =
          found.flatMap(
              parent ->
                  step.equals("*")
                      ? parent.getAsJsonArray().asList().stream()
                      : Stream.ofNullable(parent.getAsJsonObject().get(step)));
    }
    return found.map(Json::new).toList();
  }

  public List<String> texts(String path) {
    return all(path).stream().map(found -> found.element().getAsString()).toList();
  }

  /** Empty if absent. */
  public String text(String path) {
    return texts(path).stream().findFirst().orElse("");
  }
}
