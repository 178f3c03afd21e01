package dev.pilotlight.agent.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The other agents and profilers in this JVM. Thread-safe. */
public final class Neighbours {
  private static final String FLAG = "-javaagent:";

  /** From the command line, since an agent listed after us may not have started yet. */
  private final List<String> premainClasses = new ArrayList<>();

  public Neighbours(Internals internals) throws ClassNotFoundException {
    internals.open("jdk.internal.misc.VM");
    for (String argument :
        Objects.requireNonNullElse(jdk.internal.misc.VM.getRuntimeArguments(), new String[0])) {
      if (argument.startsWith(FLAG)) {
        try (JarFile jar = new JarFile(argument.substring(FLAG.length()).split("=", 2)[0], false)) {
          premainClasses.add(
              String.valueOf(jar.getManifest().getMainAttributes().getValue("Premain-Class")));
        } catch (IOException goneSinceTheStart) {
          // Then only its library can give it away.
        }
      }
    }
  }

  public boolean includeOtelAgent() {
    return include("io.opentelemetry.javaagent.OpenTelemetryAgent");
  }

  /** Names another user of async-profiler. A second copy overwrites the first one's hooks. */
  public Optional<String> otherProfiler() {
    if (include("io.pyroscope.") && !setting("pyroscope.agent.enabled").equalsIgnoreCase("false")) {
      return Optional.of("Pyroscope's agent");
    }
    if (include("datadog.") && setting("dd.profiling.enabled").matches("(?i)true|1|auto")) {
      return Optional.of("Datadog's profiler");
    }
    try (Stream<String> mappings =
        Files.lines(Path.of("/proc/self/maps"), java.nio.charset.StandardCharsets.ISO_8859_1)) {
      return mappings
          .filter(
              mapping -> mapping.contains("asyncProfiler") || mapping.contains("libjavaProfiler"))
          .map(mapping -> mapping.substring(mapping.lastIndexOf('/') + 1))
          .filter(library -> !library.startsWith("pilotlight-"))
          .findFirst();
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }

  private boolean include(String classPrefix) {
    return premainClasses.stream().anyMatch(name -> name.startsWith(classPrefix));
  }

  private static String setting(String property) {
    return System.getProperty(
            property,
            System.getenv().getOrDefault(property.toUpperCase(Locale.ROOT).replace('.', '_'), ""))
        .strip();
  }
}
