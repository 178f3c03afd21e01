package dev.pilotlight.benchmarks;

import dev.pilotlight.benchmarks.workloads.Workload;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.OrdersLoad;
import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A minute under default settings, against dense recordings just before and after it. They come
 * from the same JVM: two JVMs inline differently, and their dense profiles of the service differ by
 * ten points. Each records one kind, since dense allocation samples would add their own CPU time to
 * the methods that allocate. A method's share is of the samples in which it is the top Java frame.
 */
final class FidelityBenchmark {
  private static final String DENSE_CPU = "profiles=cpu\ncpu.interval=1ms\n";
  private static final String DENSE_ALLOC = "profiles=alloc\nalloc.interval=256k\n";
  private static final int WARM_UP_SECONDS = 90;
  private static final int DENSE_CPU_SECONDS = 30;
  private static final int DENSE_ALLOC_SECONDS = 20;
  private static final int DEFAULT_SECONDS = 60;
  private static final Pattern JAVA_FRAME =
      Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*\\.[\\w$<>]+");
  private static final Pattern OURS = Pattern.compile("dev\\.pilotlight\\.(agent|exporter|shaded)");

  private FidelityBenchmark() {}

  static void run(Options options) throws IOException {
    for (int jdk : options.jdks(17, 25)) {
      Path folder = Benchmarks.folder();
      try (Child javac = start(jdk, Workload.JAVAC, folder, 0);
          Child service = start(jdk, Workload.SERVICE, folder, Contestant.STEP_NANOS)) {
        OrdersLoad.run(service, Duration.ofSeconds(WARM_UP_SECONDS));
        record(folder, "before", DENSE_ALLOC, service, DENSE_ALLOC_SECONDS);
        record(folder, "before", DENSE_CPU, service, DENSE_CPU_SECONDS);
        record(folder, "default", "", service, DEFAULT_SECONDS);
        record(folder, "after", DENSE_CPU, service, DENSE_CPU_SECONDS);
        record(folder, "after", DENSE_ALLOC, service, DENSE_ALLOC_SECONDS);
        javac.terminate();
        service.terminate();
      }
      for (Workload workload : List.of(Workload.JAVAC, Workload.SERVICE)) {
        for (String type : List.of("cpu", "alloc_space")) {
          Map<String, Double> before = weights(type, folder.resolve(workload + "before"));
          Map<String, Double> after = weights(type, folder.resolve(workload + "after"));
          Map<String, Double> reference = shares(List.of(before, after));
          Map<String, Double> ours =
              shares(List.of(weights(type, folder.resolve(workload + "default"))));
          List<String> heaviest =
              reference.keySet().stream()
                  .sorted(Comparator.comparing(reference::get).reversed())
                  .limit(10)
                  .toList();
          System.out.printf(
              Locale.ROOT,
              "JDK %d, %s, %s: off by at most %.1f points (target 2); the reference's halves differ"
                  + " by %.1f%n",
              jdk,
              Options.nameOf(workload),
              type,
              distance(heaviest, ours, reference),
              distance(heaviest, shares(List.of(before)), shares(List.of(after))));
          for (String method : heaviest) {
            System.out.printf(
                Locale.ROOT,
                "  %4.1f%% for %4.1f%%  %s%n",
                ours.getOrDefault(method, 0.0),
                reference.get(method),
                method);
          }
        }
      }
    }
  }

  private static Child start(int jdk, Workload workload, Path folder, long periodNanos)
      throws IOException {
    String settings =
        "output.dir=" + folder + ",settings.file=" + folder.resolve(workload + ".txt");
    return Contestant.start(
        jdk, List.of(Project.agentFlag(settings)), workload, System.nanoTime(), periodNanos);
  }

  /** The settings take effect as the current window closes. */
  private static void record(Path folder, String name, String settings, Child service, int seconds)
      throws IOException {
    for (Workload workload : List.of(Workload.JAVAC, Workload.SERVICE)) {
      Files.writeString(
          folder.resolve(workload + ".txt"),
          settings + "output.dir=" + folder.resolve(workload + name));
    }
    OrdersLoad.run(service, Duration.ofSeconds(seconds));
  }

  private static Map<String, Double> weights(String type, Path folder) throws IOException {
    String collapsed =
        Child.output(
            Benchmarks.java(17),
            "-jar",
            Project.CLI,
            "report",
            "--format=collapsed",
            "--type=" + type,
            folder);
    Map<String, Double> weights = new HashMap<>();
    for (String line : collapsed.lines().filter(OURS.asPredicate().negate()).toList()) {
      String[] frames = line.substring(0, line.lastIndexOf(' ')).split(";", 0);
      // The leaf of an allocation is the object's class.
      for (int i = frames.length - (type.equals("cpu") ? 1 : 2); i >= 0; i--) {
        if (JAVA_FRAME.matcher(frames[i]).matches()) {
          weights.merge(
              frames[i], Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)), Double::sum);
          break;
        }
      }
    }
    return weights;
  }

  private static Map<String, Double> shares(List<Map<String, Double>> parts) {
    Map<String, Double> shares = new HashMap<>();
    parts.forEach(
        part -> part.forEach((method, weight) -> shares.merge(method, weight, Double::sum)));
    double total = shares.values().stream().mapToDouble(value -> value).sum();
    shares.replaceAll((method, value) -> 100 * value / total);
    return shares;
  }

  private static double distance(
      List<String> methods, Map<String, Double> one, Map<String, Double> other) {
    return methods.stream()
        .mapToDouble(
            method -> Math.abs(one.getOrDefault(method, 0.0) - other.getOrDefault(method, 0.0)))
        .max()
        .orElseThrow();
  }
}
