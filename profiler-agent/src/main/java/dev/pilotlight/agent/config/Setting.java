package dev.pilotlight.agent.config;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The table of our own settings. A test holds docs/configuration.md to it. */
public final class Setting<T> {
  private static final Map<String, Setting<?>> BY_NAME = new LinkedHashMap<>();

  static final List<String> KINDS = List.of("cpu", "wall", "alloc", "lock", "heap", "threads");

  public static final Setting<Boolean> ENABLED = define("enabled", "true", Syntax.BOOLEAN);
  public static final Setting<Set<String>> PROFILES =
      define("profiles", String.join(",", KINDS), Syntax.someOf(KINDS));
  public static final Setting<Long> WINDOW_NANOS =
      define("window", "10s", Syntax.nanos("1s", "10m"));
  public static final Setting<Double> CPU_BUDGET_SHARE =
      define("budget.cpu", "1%", Syntax.SHARE_OR_OFF);
  public static final Setting<Optional<Long>> CPU_INTERVAL_NANOS =
      define("cpu.interval", "auto", Syntax.nanos("1ms", "1s").orAuto());
  public static final Setting<Optional<Long>> WALL_INTERVAL_NANOS =
      define("wall.interval", "auto", Syntax.nanos("1ms", "10s").orAuto());
  public static final Setting<Optional<Long>> ALLOC_INTERVAL_BYTES =
      define("alloc.interval", "auto", Syntax.bytes("16k", "1g").orAuto());
  public static final Setting<Optional<Long>> LOCK_INTERVAL_NANOS =
      define("lock.interval", "auto", Syntax.nanos("10us", "10s").orAuto());
  public static final Setting<Integer> STACK_DEPTH =
      define("stack.depth", "512", Syntax.number("a number", 1, 990).map(Long::intValue));
  public static final Setting<String> GC_LOG =
      define("gc.log", "auto", Syntax.oneOf("auto", "marking", "light", "off"));
  public static final Setting<Optional<Boolean>> JVM_METRICS =
      define("jvm.metrics", "auto", Syntax.BOOLEAN.orAuto());
  public static final Setting<Boolean> SPAN_LINKS = define("span.links", "true", Syntax.BOOLEAN);
  public static final Setting<Boolean> FAST_SNAPSHOTS =
      define("snapshot.fast", "true", Syntax.BOOLEAN);
  public static final Setting<Optional<Path>> OUTPUT_DIR = define("output.dir", "", Syntax.PATH);
  public static final Setting<Long> OUTPUT_MAX_BYTES =
      define("output.max.size", "256m", Syntax.bytes("1m", "1024g"));
  public static final Setting<Optional<Path>> WORK_DIR = define("work.dir", "", Syntax.PATH);
  public static final Setting<Optional<Path>> SETTINGS_FILE =
      define("settings.file", "", Syntax.PATH);
  public static final Setting<Boolean> START_BLOCKING =
      define("start", "background", Syntax.oneOf("background", "blocking").map("blocking"::equals));

  final String name;
  final String defaultText;
  final Syntax<T> syntax;

  private Setting(String name, String defaultText, Syntax<T> syntax) {
    this.name = name;
    this.defaultText = defaultText;
    this.syntax = syntax;
  }

  private static <T> Setting<T> define(String name, String defaultText, Syntax<T> syntax) {
    Setting<T> setting = new Setting<>(name, defaultText, syntax);
    BY_NAME.put(name, setting);
    return setting;
  }

  static Map<String, Setting<?>> byName() {
    return Collections.unmodifiableMap(BY_NAME);
  }
}
