package dev.pilotlight.e2e;

import static dev.pilotlight.e2e.support.Tools.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Point;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.HeapChurn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The GC figures against the truth. {@code -Dgc.matrix='.*'} runs every collector, JDK and load
 * whose name matches.
 */
class GcTruthTest {
  private static final String HEAP =
      "-Xms448m -Xmx448m -Dretained=140 -Dring=48 -Dgarbage=300 -Dmiddle=60 -Dseconds=7 ";
  private static final Map<String, String> LOADS =
      Map.of(
          "steady", HEAP + "-Drandom=true",
          "bursty", HEAP + "-Dbursty=true",
          "large",
              "-Xms4g -Xmx4g -Dretained=2000 -Dring=400 -Dgarbage=800 -Dmiddle=200 -Dseconds=20"
                  + " -Drandom=true");

  enum Gc {
    SERIAL("-XX:+UseSerialGC", "full", true, 17, 21, 25),
    // With its default young generation, this load makes it run nothing but full collections.
    PARALLEL("-XX:+UseParallelGC -XX:NewRatio=5", "full", true, 17, 21, 25),
    G1("-XX:+UseG1GC", "marked", true, 17, 21, 25),
    Z("-XX:+UseZGC", "marked", false, 17, 21),
    Z_GENERATIONAL("-XX:+UseZGC -XX:+ZGenerational", "marked", true, 21, 25),
    SHENANDOAH("-XX:+UseShenandoahGC", "marked", false, 17, 21, 25),
    SHENANDOAH_GENERATIONAL(
        "-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational", "upper_bound", true, 25);

    final String flags;
    final String quality;
    final boolean generational;
    final String jdks;

    Gc(String flags, String quality, boolean generational, int... jdks) {
      this.flags = flags;
      this.quality = quality;
      this.generational = generational;
      this.jdks = Arrays.toString(jdks);
    }
  }

  static Stream<Arguments> cases() {
    String wanted = System.getProperty("gc.matrix");
    if (wanted != null) {
      return Stream.of(Gc.values())
          .flatMap(
              gc ->
                  Tools.jdks()
                      .boxed()
                      .filter(jdk -> gc.jdks.contains(jdk.toString()))
                      .flatMap(
                          jdk ->
                              LOADS.keySet().stream()
                                  .sorted()
                                  .filter(load -> (gc + " " + jdk + " " + load).matches(wanted))
                                  .map(load -> Arguments.of(gc, jdk, load))));
    }
    return Stream.of(
        Arguments.of(Gc.SERIAL, 21, "steady"), Arguments.of(Gc.PARALLEL, 17, "bursty"),
        Arguments.of(Gc.G1, 17, "steady"), Arguments.of(Gc.G1, 25, "bursty"),
        Arguments.of(Gc.Z, 17, "steady"), Arguments.of(Gc.Z_GENERATIONAL, 25, "steady"),
        Arguments.of(Gc.SHENANDOAH, 21, "bursty"),
            Arguments.of(Gc.SHENANDOAH_GENERATIONAL, 25, "steady"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void allocationPromotionAndLiveSet(Gc gc, int jdk, String load) throws IOException {
    String name = gc + " " + jdk + " " + load;
    // As with Parallel, the default young generation would leave only full collections.
    String young = gc == Gc.SERIAL && load.equals("large") ? " -XX:NewRatio=5" : "";
    try (Sink sink = Sink.http();
        Child app = withTruth(jdk, gc, LOADS.get(load) + young, "", sink)) {
      assertClose(
          name + " allocated",
          last(sink, app, "pilotlight.gc.allocated").orElseThrow(),
          app.number("allocated"),
          1);
      assertLiveSet(name, gc.quality, sink, app);
      if (gc.generational) {
        assertClose(
            name + " promoted",
            last(sink, app, "pilotlight.gc.promoted").orElseThrow(),
            app.number("promoted"),
            10);
      } else {
        assertThat(sink.points("pilotlight.gc.promoted")).isEmpty();
      }
      assertThat(sink.metric("pilotlight.gc.pause.time"))
          .isPositive()
          .isCloseTo(sink.metric("jvm.gc.duration"), withinPercentage(25));
      assertThat(sink.points("jvm.gc.duration"))
          .noneMatch(point -> point.attributes().get("jvm.gc.name").contains("Cycles"));
      assertThat(sink.samples("inuse_space").isEmpty()).isEqualTo(gc == Gc.Z_GENERATIONAL);
      assertThat(app.stderr()).doesNotContain("pilotlight");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "G1, 25, humongous arrays, -Drandom=true -Dhumongous=true",
    "G1, 21, evacuation failures, -Xms256m -Xmx256m -Dretained=165",
    "PARALLEL, 25, only full collections, -Xmn200m -XX:-UseAdaptiveSizePolicy -Dretained=200"
  })
  void inTheHardCasesPromotionIsCloseOrAbsent(Gc gc, int jdk, String name, String flags)
      throws IOException {
    try (Sink sink = Sink.http();
        Child app = withTruth(jdk, gc, HEAP + flags, "", sink)) {
      last(sink, app, "pilotlight.gc.promoted")
          .ifPresentOrElse(
              promoted -> assertClose(name + " promoted", promoted, app.number("promoted"), 25),
              () -> System.out.println(name + " promoted: absent"));
      assertThat(last(sink, app, "pilotlight.gc.allocated")).isPresent();
    }
  }

  @Test
  void withoutTheMarkingTableG1GivesAnUpperBound() throws IOException {
    try (Sink sink = Sink.http();
        Child app = withTruth(21, Gc.G1, LOADS.get("steady"), ",gc.log=light", sink)) {
      assertLiveSet("G1 light", "upper_bound", sink, app);
    }
  }

  @Test
  void epsilonGivesOnlyAllocation() throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(17)
                .agent("start=blocking")
                .sendingTo(sink)
                .flags(
                    "-XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC -Xmx4g -Dgarbage=1200 -Dseconds=2"
                        .split(" "))
                .start(HeapChurn.class)
                .succeed()) {
      assertClose(
          "Epsilon allocated", sink.metric("pilotlight.gc.allocated"), app.number("allocated"), 1);
      assertThat(sink.points())
          .extracting(Point::name)
          .contains("jvm.memory.used", "jvm.cpu.time", "jvm.thread.count")
          .doesNotContain("pilotlight.gc.promoted", "pilotlight.gc.live_set");
    }
  }

  /** The user's own log is the truth here, so this also shows that we leave it alone. */
  @ParameterizedTest
  @CsvSource({"PARALLEL, 17", "G1, 25"})
  void pausesAreOnTheClockOfTheSafepointLog(Gc gc, int jdk, @TempDir Path folder)
      throws IOException {
    Path log = folder.resolve("safepoints.log");
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("window=1s")
                .sendingTo(sink)
                .flags((gc.flags + " " + HEAP + "-XX:+AlwaysPreTouch -Dseconds=5").split(" "))
                .flags("-Xlog:safepoint:file=" + log + ":utctime")
                .start(HeapChurn.class)
                .succeed()) {
      String text = Files.readString(log);
      // A line is written when its safepoint ends, and its time is cut to the millisecond.
      double[] starts =
          Pattern.compile("\\[(\\S+)\\+0000\\] Safepoint .*Total: (\\d+) ns")
              .matcher(text)
              .results()
              .mapToDouble(
                  line ->
                      Instant.parse(line.group(1) + "Z").toEpochMilli()
                          + 0.5
                          - Long.parseLong(line.group(2)) / 1e6)
              .toArray();
      double[] errors =
          sink.points("pilotlight.gc.pause.last_start").stream()
              .mapToDouble(
                  point ->
                      Arrays.stream(starts)
                          .map(start -> Math.abs(1e3 * point.value() - start))
                          .min()
                          .orElseThrow())
              .sorted()
              .toArray();
      System.out.println(gc + " pause start errors, ms: " + Arrays.toString(errors));
      assertThat(errors[errors.length / 2]).isLessThan(2);
      assertThat(text).doesNotContain("PLAB", "###");
    }
  }

  private static Child withTruth(int jdk, Gc gc, String load, String settings, Sink sink)
      throws IOException {
    return Jvm.on(jdk)
        .agent("start=blocking,window=1s" + settings)
        .sendingTo(sink)
        .withWhiteBox()
        .flags(
            (gc.flags + " " + load + " -Dtruth=true -Dgenerational=" + gc.generational).split(" "))
        .start(HeapChurn.class)
        .succeed();
  }

  private static void assertLiveSet(String name, String quality, Sink sink, Child app) {
    List<Point> ages = sink.points("pilotlight.gc.live_set.age");
    List<Point> readings = sink.points("pilotlight.gc.live_set");
    List<Point> steady =
        IntStream.range(0, readings.size())
            .filter(
                i ->
                    ages.get(i).timeNanos() / 1e6 - 1e3 * ages.get(i).value() > app.number("loaded")
                        && ages.get(i).timeNanos() / 1e6 < app.number("ended"))
            .mapToObj(readings::get)
            .toList();
    assertThat(steady)
        .as(name + " " + readings)
        .anyMatch(point -> point.attributes().get("quality").equals(quality));
    for (Point point :
        steady.stream()
            .collect(Collectors.toMap(Point::value, point -> point, (first, second) -> first))
            .values()) {
      switch (point.attributes().get("quality")) {
        case "marked" -> assertClose(name + " marked", point.value(), app.number("live"), 5);
        case "full" -> assertClose(name + " full", point.value(), app.number("live"), 10);
        case "upper_bound" ->
            assertThat(point.value())
                .as(name)
                .isGreaterThan(app.number("live") - (4 << 20)); // The histogram's own classes.
        default -> assertClose(name + " estimate", point.value(), app.number("live"), 30);
      }
    }
  }

  /** The value in the last export before the workload forced a collection. */
  private static OptionalDouble last(Sink sink, Child app, String metric) {
    long time =
        sink.points().stream()
            .mapToLong(Point::timeNanos)
            .filter(nanos -> nanos / 1e6 < app.number("ended"))
            .max()
            .orElseThrow();
    return sink.points(metric).stream()
        .filter(point -> point.timeNanos() == time)
        .mapToDouble(Point::value)
        .findFirst();
  }
}
