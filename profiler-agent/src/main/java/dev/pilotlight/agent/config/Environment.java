package dev.pilotlight.agent.config;

import dev.pilotlight.exporter.log.Log;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The system properties and environment variables, under one spelling: {@code -Dotel.service.name}
 * and {@code OTEL_SERVICE_NAME} are both {@code otel.service.name}, and the property wins.
 * Immutable.
 */
public final class Environment {
  private final Map<String, String> values = new TreeMap<>();
  private final Consumer<String> warnings;

  public Environment(
      Map<String, String> properties, Map<String, String> variables, Consumer<String> warnings) {
    this.warnings = warnings;
    variables.forEach((name, value) -> put(values, name, value));
    properties.forEach((name, value) -> put(values, name, value));
  }

  /**
   * The process's own variables win over the {@code NAME=value} defaults. Resource attributes add
   * up.
   */
  public static Environment ofThisProcess(List<String> defaults) {
    Map<String, String> variables = new HashMap<>(System.getenv());
    for (String line : defaults) {
      String[] pair = line.split("=", 2);
      variables.merge(
          pair[0],
          pair[pair.length - 1],
          (own, given) -> pair[0].equals("OTEL_RESOURCE_ATTRIBUTES") ? given + "," + own : own);
    }
    Properties system = System.getProperties();
    Map<String, String> properties = new HashMap<>();
    for (String name : system.stringPropertyNames()) {
      properties.put(name, system.getProperty(name, ""));
    }
    return new Environment(properties, variables, Log::once);
  }

  /** Stores a value as people type it. An empty one counts as unset. */
  static void put(Map<String, String> values, String name, String typed) {
    String value = typed.strip();
    if (value.length() > 1
        && "\"'".indexOf(value.charAt(0)) >= 0
        && value.indexOf(value.charAt(0), 1) == value.length() - 1) {
      value = value.substring(1, value.length() - 1).strip();
    }
    if (!value.isEmpty()) {
      values.put(name.strip().toLowerCase(Locale.ROOT).replace('_', '.').replace('-', '.'), value);
    }
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(values.get(name));
  }

  Map<String, String> all() {
    return Collections.unmodifiableMap(values);
  }

  /** A wrong value is reported without being shown, since it may hold a secret, and is unset. */
  <T> Optional<T> get(String name, Syntax<T> syntax) {
    try {
      return text(name).map(syntax.parser());
    } catch (IllegalArgumentException e) {
      warn(
          name.toUpperCase(Locale.ROOT).replace('.', '_')
              + " is ignored: it accepts "
              + syntax.accepted());
      return Optional.empty();
    }
  }

  void warn(String message) {
    warnings.accept(message);
  }
}
