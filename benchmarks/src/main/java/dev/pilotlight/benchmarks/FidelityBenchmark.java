package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.benchmarks.workloads.Workload;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.OrdersLoad;
import dev.pilotlight.harness.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import one.convert.Arguments;
import one.convert.JfrToFlame;

/**
 * A minute under default settings, against async-profiler's dense recording of the same minute in a
 * JVM beside it. A method's share is of the samples in which it is the top Java frame.
 */
final class FidelityBenchmark {
  private static final int WARM_UP_SECONDS = 40;
  private static final int WINDOWS = 6;
  private static final Pattern JAVA_FRAME =
      Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*\\.[\\w$<>]+");
  private static final Pattern UNSTABLE = Pattern.compile("_\\[.]$|(?<=\\$\\$Lambda).*(?=\\.)");
  private static final Pattern OURS = Pattern.compile("dev\\.pilotlight\\.(agent|exporter|shaded)");

  private FidelityBenchmark() {}

  static void run(Options options) throws IOException, InterruptedException {
    for (int jdk : options.jdks(17, 25)) {
      for (Workload workload : List.of(Workload.JAVAC, Workload.SERVICE)) {
        Path folder = Benchmarks.folder();
        record(jdk, workload, folder);
        for (String kind : List.of("cpu", "alloc")) {
          System.out.printf("JDK %d, %s, %s: ", jdk, Options.nameOf(workload), kind);
          compare(shares(ours(folder, kind), kind), shares(reference(folder, kind), kind));
        }
      }
    }
  }

  private static void record(int jdk, Workload workload, Path folder)
      throws IOException, InterruptedException {
    String dense =
        Profiler.bareEngine("event=cpu,interval=1ms,alloc=512k", folder.resolve("dense.jfr"));
    Duration length = Duration.ofSeconds(WARM_UP_SECONDS + 10 * WINDOWS + 5);
    try (Child agent = start(jdk, Project.agentFlag("output.dir=" + folder), workload);
        Child reference = start(jdk, dense, workload)) {
      if (workload == Workload.SERVICE) {
        CompletableFuture<?> beside =
            CompletableFuture.runAsync(() -> OrdersLoad.run(agent, length));
        OrdersLoad.run(reference, length);
        beside.join();
      } else {
        Thread.sleep(length.toMillis());
      }
      agent.terminate();
      reference.terminate();
    }
  }

  private static Child start(int jdk, String flag, Workload workload) throws IOException {
    return Contestant.start(
        jdk,
        List.of(flag),
        workload,
        System.nanoTime(),
        workload == Workload.SERVICE ? Contestant.STEP_NANOS : 0);
  }

  /** The last whole windows, as collapsed stacks. */
  private static String ours(Path folder, String kind) throws IOException {
    List<File> files =
        Stream.of(
                requireNonNull(
                    folder.toFile().listFiles((same, name) -> name.startsWith(kind + "-"))))
            .sorted()
            .toList();
    List<Object> command =
        new ArrayList<>(
            List.of(Benchmarks.java(17), "-jar", Project.CLI, "report", "--format=collapsed"));
    command.addAll(files.subList(files.size() - 1 - WINDOWS, files.size() - 1));
    return Child.output(command.toArray());
  }

  private static String reference(Path folder, String kind) throws IOException {
    Path collapsed = folder.resolve("dense.txt");
    JfrToFlame.convert(
        folder.resolve("dense.jfr").toString(),
        collapsed.toString(),
        new Arguments(
            "--" + kind,
            "--total",
            "--dot",
            "-o",
            "collapsed",
            "--from",
            1_000 * WARM_UP_SECONDS + ""));
    return Files.readString(collapsed);
  }

  private static Map<String, Double> shares(String collapsed, String kind) {
    Map<String, Double> shares = new HashMap<>();
    for (String line : collapsed.lines().filter(OURS.asPredicate().negate()).toList()) {
      String[] frames = line.substring(0, line.lastIndexOf(' ')).split(";", 0);
      // The leaf of an allocation is the object's class.
      for (int i = frames.length - (kind.equals("alloc") ? 2 : 1); i >= 0; i--) {
        String method = UNSTABLE.matcher(frames[i]).replaceAll("");
        if (JAVA_FRAME.matcher(method).matches()) {
          shares.merge(
              method, Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)), Double::sum);
          break;
        }
      }
    }
    double total = shares.values().stream().mapToDouble(value -> value).sum();
    shares.replaceAll((method, value) -> 100 * value / total);
    return shares;
  }

  private static void compare(Map<String, Double> ours, Map<String, Double> reference) {
    List<Map.Entry<String, Double>> heaviest =
        reference.entrySet().stream()
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .limit(10)
            .toList();
    ToDoubleFunction<Map.Entry<String, Double>> error =
        method -> Math.abs(ours.getOrDefault(method.getKey(), 0.0) - method.getValue());
    System.out.printf(
        Locale.ROOT,
        "off by at most %.1f points (target 2)%n",
        heaviest.stream().mapToDouble(error).max().orElseThrow());
    heaviest.forEach(
        method ->
            System.out.printf(
                Locale.ROOT,
                "  %4.1f%% for %4.1f%%  %s%n",
                ours.getOrDefault(method.getKey(), 0.0),
                method.getValue(),
                method.getKey()));
  }
}
