package dev.pilotlight.agent.config;

import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Text;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Who is sending: the resource by which Grafana joins profiles, metrics and traces. Thread-safe.
 */
public final class Identity {
  public static final String SERVICE_NAME = "service.name";
  public static final String INSTANCE_ID = "service.instance.id";

  /** Pyroscope allows 26 labels, which these share with the samples' and the Collector's. */
  private static final int MAX_ATTRIBUTES = 14;

  private volatile Map<String, String> attributes;

  public Identity(Environment environment) {
    Map<String, String> given =
        new LinkedHashMap<>(
            environment.get("otel.resource.attributes", OtelSettings.PAIRS).orElse(Map.of()));
    // Command lines hold secrets.
    given
        .entrySet()
        .removeIf(
            attribute ->
                attribute.getValue().isEmpty() || attribute.getKey().startsWith("process.command"));
    environment.text("otel.service.name").ifPresent(name -> given.put(SERVICE_NAME, name));
    given.computeIfAbsent(
        SERVICE_NAME,
        key ->
            Optional.of(programName(environment))
                .filter(name -> !name.isBlank())
                .orElse("unknown_service"));
    given.computeIfAbsent(INSTANCE_ID, key -> instanceName(environment));
    given.put("telemetry.sdk.language", "java");
    attributes = fitted(given);
    if (attributes.size() < given.size()) {
      environment.warn(
          "OTEL_RESOURCE_ATTRIBUTES has too many attributes: only "
              + String.join(", ", attributes.keySet())
              + " are sent");
    }
  }

  public Map<String, String> attributes() {
    return attributes;
  }

  /** Takes over the {@code service.*} attributes of the application's own SDK. */
  public void adopt(Map<String, String> ofTracer) {
    Map<String, String> merged = new LinkedHashMap<>(attributes);
    // The namespace is a part of the service's name in Prometheus, so it must not be ours alone.
    merged.remove("service.namespace");
    ofTracer.forEach(
        (key, value) -> merged.compute(key, (unused, ours) -> value.isEmpty() ? ours : value));
    attributes = fitted(merged);
  }

  private static Map<String, String> fitted(Map<String, String> given) {
    Map<String, String> kept = new LinkedHashMap<>();
    List<String> keys =
        new ArrayList<>(
            List.of(
                SERVICE_NAME,
                INSTANCE_ID,
                "service.namespace",
                "service.version",
                "telemetry.sdk.language"));
    keys.addAll(given.keySet());
    for (String key : keys) {
      String value = given.get(key);
      if (value != null && kept.size() < MAX_ATTRIBUTES) {
        kept.put(Text.fit(key, Labels.MAX_VALUE_BYTES), Text.fit(value, Labels.MAX_VALUE_BYTES));
      }
    }
    return Collections.unmodifiableMap(kept);
  }

  /** The jar's name without its version, which would start a new service at each release. */
  private static String programName(Environment environment) {
    String command = environment.text("sun.java.command").orElse("unknown_service");
    String classPath = environment.text("java.class.path").orElse("");
    if (!classPath.isEmpty() && (command + " ").startsWith(classPath + " ")) {
      return new File(classPath).getName().replaceFirst("(-\\d+\\.\\d.*)?\\.[jw]ar$", "");
    }
    String mainClass = command.split(" ", 2)[0];
    return mainClass.substring(mainClass.lastIndexOf('/') + 1);
  }

  /** JVMs on one host need the process id, or their metrics would overwrite each other's. */
  private static String instanceName(Environment environment) {
    String host = environment.text("hostname").orElseGet(Identity::hostName);
    long pid = ProcessHandle.current().pid();
    return pid == 1 ? host : host + "-" + pid;
  }

  private static String hostName() {
    try {
      // Asking Java would look the name up in DNS, and fix the application's cache policy for it.
      Path linux = Path.of("/proc/sys/kernel/hostname");
      return Files.exists(linux)
          ? Files.readString(linux).strip()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return "localhost";
    }
  }
}
