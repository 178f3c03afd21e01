package dev.pilotlight.benchmarks;

import dev.pilotlight.benchmarks.workloads.Workload;
import java.net.SocketException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words after a benchmark's name: JDK versions, workloads, profilers and numbers. */
record Options(List<String> words) {
  static final String USAGE =
      "[JDK version...] [workload...] [profiler...] [rounds=N] [seconds=N] [load=N]"
          + " [with=SETTING=VALUE...] [quick]";

  Options {
    words = words.stream().map(word -> word.strip().toLowerCase(Locale.ROOT)).toList();
    List<String> names =
        Stream.<Enum<?>>concat(Stream.of(Workload.values()), Stream.of(Profiler.values()))
            .map(Options::nameOf)
            .toList();
    for (String word : words) {
      if (!names.contains(word)
          && !word.matches("quick|with=.+=.+|(rounds=|seconds=|load=)?[1-9]\\d{0,5}")) {
        throw new IllegalArgumentException(
            "'" + word + "' is unknown; the workloads and profilers are " + names);
      }
    }
  }

  static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  List<Integer> jdks(Integer... defaults) {
    List<Integer> given =
        words.stream().filter(word -> word.matches("\\d+")).map(Integer::valueOf).toList();
    return given.isEmpty() ? List.of(defaults) : given;
  }

  int number(String name, int otherwise) {
    return words.stream()
        .filter(word -> word.startsWith(name + "="))
        .map(word -> Integer.valueOf(word.substring(name.length() + 1)))
        .findFirst()
        .orElse(otherwise);
  }

  /** The agent's settings for the latency benchmark, one to a line. */
  String settings() {
    return words.stream()
        .filter(word -> word.startsWith("with="))
        .map(word -> word.substring("with=".length()))
        .collect(Collectors.joining("\n"));
  }

  boolean isQuick() {
    return words.contains("quick");
  }

  List<Workload> workloads() {
    return namedOrAll(List.of(Workload.values()));
  }

  /** Always with the two that the others are measured against. */
  List<Profiler> profilers() throws SocketException {
    return Stream.concat(
            Stream.of(Profiler.NONE, Profiler.PYROSCOPE), namedOrAll(Profiler.runnable()).stream())
        .distinct()
        .toList();
  }

  private <T extends Enum<T>> List<T> namedOrAll(List<T> all) {
    List<T> named = all.stream().filter(constant -> words.contains(nameOf(constant))).toList();
    return named.isEmpty() ? all : named;
  }
}
