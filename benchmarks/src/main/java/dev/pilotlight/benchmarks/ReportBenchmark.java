package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.exporter.encoding.PprofEncoder;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Chromium;
import dev.pilotlight.harness.OrdersLoad;
import dev.pilotlight.harness.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** {@code report} beside {@code go tool pprof -top}, and how long the page takes to draw. */
final class ReportBenchmark {
  private static final int WINDOWS_IN_AN_HOUR = 360;
  private static final int STACKS = 50_000;

  private ReportBenchmark() {}

  static void run(Options options) throws IOException {
    Path folder = Benchmarks.folder();
    Path recorded = folder.resolve("recorded");
    try (Child service =
        new Child(
            List.of(
                Benchmarks.java(25),
                Project.agentFlag("output.dir=" + recorded),
                "-jar",
                Project.SPRING_SERVICE.toString()),
            Map.of())) {
      OrdersLoad.run(service, Duration.ofSeconds(45));
      service.terminate();
    }
    for (String kind : List.of("cpu", "alloc")) {
      // An hour is three real windows of the Spring Boot service under full load, repeated.
      List<File> windows =
          Stream.of(requireNonNull(recorded.toFile().listFiles()))
              .filter(file -> file.getName().startsWith(kind))
              .sorted()
              .toList();
      List<Object> hour = new ArrayList<>();
      for (int i = 0; i < WINDOWS_IN_AN_HOUR; i++) {
        hour.add(
            Files.copy(
                windows.get(windows.size() - 2 - i % 3).toPath(),
                folder.resolve(kind + i + ".pb.gz")));
      }
      Readings ours = new Readings();
      Readings theirs = new Readings();
      for (int round = 0; round < 3; round++) {
        ours.add(seconds(List.of(Benchmarks.java(17), "-jar", Project.CLI, "report"), hour));
        theirs.add(seconds(List.of("go", "tool", "pprof", "-top"), hour));
      }
      System.out.printf(
          Locale.ROOT,
          "%s, 360 files: report %s s, pprof %s s, %.1f times faster (target 1, aim 2)%n",
          kind,
          ours.summary("%.2f"),
          theirs.summary("%.2f"),
          theirs.median() / ours.median());
    }
    draw(folder);
  }

  private static double seconds(List<Object> command, List<Object> files) throws IOException {
    long startNanos = System.nanoTime();
    Child.output(Stream.concat(command.stream(), files.stream()).toArray());
    return (System.nanoTime() - startNanos) / 1e9;
  }

  /** Stacks of 40 frames, which part ways ever more often towards the leaf. */
  private static void draw(Path folder) throws IOException {
    Random random = new Random(1);
    Set<CallStack> stacks = new HashSet<>();
    while (stacks.size() < STACKS) {
      Frame[] frames = new Frame[40];
      Arrays.setAll(
          frames,
          height ->
              Frame.named(
                  "com.acme.Layer"
                      + height
                      + ".step"
                      + (random.nextInt(1 + height * height / 8) == 0 ? random.nextInt(8) : 0)));
      stacks.add(CallStack.of(frames));
    }
    List<Sample> samples =
        stacks.stream()
            .map(stack -> new Sample(stack, Labels.NONE, null, 1 + random.nextInt(10)))
            .toList();
    Path file =
        Files.write(
            folder.resolve("wide.pb"),
            PprofEncoder.encode(new Profile(Kind.CPU, 1, 1_000_000_000, 1, samples), Map.of()));
    try (Chromium browser =
            new Chromium(Path.of(Child.output("sh", "-c", "command -v chromium").strip()));
        Child viewer =
            new Child(
                List.of(
                    Benchmarks.java(17),
                    "-jar",
                    Project.CLI.toString(),
                    "view",
                    "--port",
                    "0",
                    file.toString()),
                Map.of())) {
      viewer.await("the address", () -> viewer.stdout().endsWith("\n"));
      for (int visit = 1; visit <= 4; visit++) {
        long startNanos = System.nanoTime();
        browser.page.navigate(
            viewer.stdout().strip().substring("Open ".length()) + "?visit=" + visit);
        browser.awaitFlameGraph();
        System.out.printf(
            Locale.ROOT,
            "50,000 stacks, visit %d: drawn in %.2f s (target 1)%n",
            visit,
            (System.nanoTime() - startNanos) / 1e9);
      }
    }
  }
}
