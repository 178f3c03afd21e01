package dev.pilotlight.agent.config;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.exporter.model.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of every {@link Setting}. Immutable. */
public final class Settings {
  private static final String PREFIX = "pilotlight.";

  /** Kubernetes defines these in every pod for a service whose name starts with ours. */
  private static final Pattern SERVICE_LINK =
      Pattern.compile("(.+\\.)?(port|service\\.(host|port))(\\..+)?");

  private final Map<Setting<?>, Object> values = new HashMap<>();

  private Settings(Map<String, String> typed, Environment environment) {
    for (String name : typed.keySet()) {
      if (!Setting.byName().containsKey(name)) {
        environment.warn(
            "unknown setting '"
                + name
                + "' is ignored; the settings are "
                + String.join(", ", Setting.byName().keySet()));
      }
    }
    for (Setting<?> setting : Setting.byName().values()) {
      values.put(
          setting,
          parse(setting, typed.getOrDefault(setting.name, setting.defaultText), environment));
    }
  }

  /**
   * The settings file wins over the agent's arguments, those over properties, and those over
   * variables.
   */
  public static Settings read(String agentArguments, String fileText, Environment environment) {
    Map<String, String> typed = new TreeMap<>();
    environment
        .all()
        .forEach(
            (name, value) -> {
              if (name.startsWith(PREFIX) && !SERVICE_LINK.matcher(name).matches()) {
                typed.put(name.substring(PREFIX.length()), value);
              }
            });
    // A comma starts the next setting, unless the name of a profile follows it.
    addPairs(
        typed,
        agentArguments.split(
            "(?i),(?!\\s*(" + String.join("|", Setting.KINDS) + ")[\\s\"']*(,|$))", 0),
        environment);
    Map<String, String> inFile = new HashMap<>();
    String[] lines =
        fileText
            .replace("\ufeff", "")
            .lines()
            .map(line -> line.replaceFirst("(^|\\s)#.*", ""))
            .map(line -> line.replaceFirst("^([^=:]*):", "$1="))
            .toArray(String[]::new);
    addPairs(inFile, lines, environment);
    inFile.remove(Setting.SETTINGS_FILE.name);
    typed.putAll(inFile);
    return new Settings(typed, environment);
  }

  private static void addPairs(Map<String, String> typed, String[] pairs, Environment environment) {
    for (String pair : pairs) {
      String[] nameAndValue = pair.split("=", 2);
      if (nameAndValue.length == 2) {
        Environment.put(
            typed,
            nameAndValue[0].strip().replaceFirst("(?i)^pilotlight[._]", ""),
            nameAndValue[1]);
      } else if (!pair.isBlank()) {
        environment.warn(
            "'" + Text.fit(pair.strip(), 80) + "' is ignored: write a setting as name=value");
      }
    }
  }

  private static <T> T parse(Setting<T> setting, String text, Environment environment) {
    try {
      return setting.syntax.parser().apply(text);
    } catch (IllegalArgumentException e) {
      String fallback = setting.defaultText.isEmpty() ? "none" : setting.defaultText;
      environment.warn(
          setting.name
              + "="
              + Text.fit(text, 80)
              + " is ignored: it accepts "
              + setting.syntax.accepted()
              + "; using "
              + fallback);
      return setting.syntax.parser().apply(setting.defaultText);
    }
  }

  @SuppressWarnings("unchecked") // The constructor pairs each setting with a value of its type.
  public <T> T get(Setting<T> setting) {
    return (T) requireNonNull(values.get(setting));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this || (other instanceof Settings that && values.equals(that.values));
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  public boolean profiles(String name) {
    return get(Setting.PROFILES).contains(name);
  }
}
