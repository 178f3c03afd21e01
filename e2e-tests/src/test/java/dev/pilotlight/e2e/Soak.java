package dev.pilotlight.e2e;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.Storm;
import dev.pilotlight.workloads.Work;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.Test;

/**
 * Run by scripts/soak, and not with the other tests: JDK 17 and 25 side by side, under a flapping
 * Collector.
 */
class Soak {
  private static final int MINUTES_TO_RUN = Integer.getInteger("soak.minutes", 20);

  /** By how much the last quarter's median may pass the second quarter's. */
  private static final Map<String, Double> ALLOWED_GROWTH =
      Map.of(
          "resident",
          12e6,
          "heap",
          2e6,
          "metaspace",
          0.5e6,
          "threads",
          3.0,
          "descriptors",
          3.0,
          "disk",
          4e6);

  @Test
  void everythingLevelsOff() {
    Stream.of(17, 25)
        .map(
            jdk ->
                CompletableFuture.runAsync(
                    Work.unchecked(() -> soak(jdk)), work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static void soak(int jdk) throws Exception {

    Map<String, List<Double>> readings = new TreeMap<>();
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("window=1s")
                .flags("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch")
                .sendingTo(sink)
                .start(Storm.class)) {
      sink.refuseWith(
          () ->
              switch ((int) (NANOSECONDS.toSeconds(System.nanoTime()) / 5 % 12)) {
                case 0, 1 -> new MockResponse.Builder().code(503).build();
                case 4 ->
                    new MockResponse.Builder()
                        .onResponseStart(SocketEffect.ShutdownConnection.INSTANCE)
                        .build();
                case 8 -> new MockResponse.Builder().code(400).build();
                default -> null;
              });
      for (int step = 0; step < 12 * MINUTES_TO_RUN; step++) {
        SECONDS.sleep(5);
        assertThat(app.process().isAlive()).as(app.stderr()).isTrue();
        read(app)
            .forEach(
                (name, value) ->
                    readings.computeIfAbsent(name, key -> new ArrayList<>()).add(value));
        sink.forgetProfiles();
      }
      sink.refuseWith(() -> null);
      SECONDS.sleep(12);
      app.tell("end");
      assertThat(app.succeed().stderr()).doesNotContain("failed and will be tried again");

      double taken = sink.metric("pilotlight.agent.samples.taken");
      double accounted =
          sink.metric("pilotlight.agent.samples.sent")
              + sink.metric("pilotlight.agent.samples.dropped");
      System.out.printf(
          "JDK %d: %.0f samples taken; %.0f sent or dropped, idle wall samples included%n",
          jdk, taken, accounted);
      assertThat(accounted).isGreaterThanOrEqualTo(taken);
      assertThat(sink.metric("pilotlight.agent.samples.dropped", "unreadable")).isZero();
    }
    readings.forEach(
        (name, values) ->
            System.out.printf(
                "JDK %d %s, median by quarter: %s%n",
                jdk,
                name,
                IntStream.range(0, 4)
                    .mapToObj(quarter -> "%,.0f".formatted(median(values, quarter)))
                    .toList()));
    readings.forEach(
        (name, values) ->
            assertThat(median(values, 3) - median(values, 1))
                .as(jdk + " " + name)
                .isLessThan(ALLOWED_GROWTH.get(name)));
  }

  private static Map<String, Double> read(Child app) throws IOException {
    Path process = Path.of("/proc/" + app.process().pid());
    List<File> descriptors = List.of(process.resolve("fd").toFile().listFiles());
    return Map.of(
        "resident",
        4096 * Double.parseDouble(Files.readString(process.resolve("statm")).split(" ", 0)[1]),
        "heap",
        app.number("heap"),
        "metaspace",
        app.number("metaspace"),
        "threads",
        (double) process.resolve("task").toFile().list().length,
        "descriptors",
        (double) descriptors.size(),
        "disk",
        descriptors.stream()
            .filter(link -> HostileEnvironmentTest.target(link.toPath()).endsWith("(deleted)"))
            .mapToDouble(link -> link.length() / 2.0)
            .sum()); // Each is open twice.
  }

  private static double median(List<Double> values, int quarter) {
    return values.subList(values.size() * quarter / 4, values.size() * (quarter + 1) / 4).stream()
        .sorted()
        .skip(values.size() / 8)
        .findFirst()
        .orElseThrow();
  }
}
