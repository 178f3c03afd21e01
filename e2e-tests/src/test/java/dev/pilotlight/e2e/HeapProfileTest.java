package dev.pilotlight.e2e;

import static dev.pilotlight.e2e.support.Tools.assertClose;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Point;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.exporter.contract.Decoded;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.Burst;
import dev.pilotlight.workloads.HeapChurn;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapProfileTest {
  @Test
  void aBurstAfterALullDoesNotLookLikeOneHugeCollection() throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(25)
                .agent("start=blocking,window=2s")
                .flags("-XX:+UseG1GC", "-Xmx128m", "-Xmn16m")
                .sendingTo(sink)
                .start(Burst.class)
                .succeed()) {
      assertThat(sink.samples("inuse_space"))
          .isNotEmpty()
          .noneMatch(sample -> sample.root().startsWith("[incomplete"));
    }
  }

  private static final String GROWTH = "pilotlight.gc.live_set.growth";

  /** The three run side by side, since each must last for most of a minute. */
  @Test
  void findsALeakAndNothingElse() throws IOException {
    try (Sink leaking = Sink.http();
        Sink bounded = Sink.http();
        Sink unmarked = Sink.http();
        Child leak =
            start(
                25,
                leaking,
                "-Xms2500m -Xmx2500m -Dretained=2048 -Dgarbage=200 -Dleak=1 -Dseconds=60");
        Child cache =
            start(
                21,
                bounded,
                "-Xmx160m -Dretained=80 -Dgarbage=100 -Dleak=1 -DleakUpTo=2000 -Dseconds=60"
                    + " -XX:-G1UseAdaptiveIHOP");
        Child climb =
            start(
                17,
                unmarked,
                "-Xms1g -Xmx1g -Xmn32m -XX:MaxTenuringThreshold=1 -Dring=8 -Dgarbage=100 -Dmiddle=4"
                    + " -Dseconds=60")) {
      Stream.of(leak, cache, climb).forEach(Child::succeed);

      assertClose("leak", leaking.metric(GROWTH), 60.0 * (1 << 20) / leak.number("seconds"), 20);
      assertThat(leaking.metric("pilotlight.gc.live_set.time_to_full")).isBetween(250.0, 550.0);
      assertThat(heaviestSite(leaking.latest("inuse_space"))).endsWith("HeapChurn.leak");
      assertThat(leaking.latest("inuse_space"))
          .noneMatch(sample -> sample.root().startsWith("[incomplete"));
      assertThat(leaking.windows("inuse_space").firstKey() - leaking.windows("samples").firstKey())
          .isLessThan(SECONDS.toNanos(5));
      long markings =
          leaking.points("pilotlight.gc.live_set").stream()
              .filter(point -> point.attributes().containsValue("marked"))
              .map(Point::value)
              .distinct()
              .count();
      assertThat(markings).isBetween(6L, leaking.windows("samples").size() / 6L + 1);

      assertThat(
              bounded.points("pilotlight.gc.live_set").stream()
                  .filter(point -> point.attributes().containsValue("marked"))
                  .map(Point::value)
                  .distinct())
          .hasSizeGreaterThan(7);
      assertThat(bounded.points(GROWTH)).isEmpty();
      assertThat(unmarked.metric("pilotlight.gc.live_set", "upper_bound")).isGreaterThan(200 << 20);
      assertThat(unmarked.points(GROWTH)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"17, -XX:+UseParallelGC", "25, -XX:+UseG1GC"})
  void theSiteOfMiddleAgedObjectsRanksFirstInPromotion(int jdk, String collector)
      throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("window=1s")
                .sendingTo(sink)
                .flags(
                    (collector
                            + " -Xmx256m -Xmn48m -Dring=48 -Dgarbage=400 -Dmiddle=40 -Dseconds=8")
                        .split(" "))
                .start(HeapChurn.class)
                .succeed()) {
      assertThat(heaviestSite(sink.samples("alloc_space"))).endsWith("HeapChurn.garbage");
      assertThat(heaviestSite(sink.samples("promoted_space"))).endsWith("HeapChurn.middleAged");
      assertClose(
          collector + " promotion in the profile",
          sink.total("promoted_space"),
          sink.metric("pilotlight.gc.promoted"),
          30);
      // The counter includes the JVM's start-up, which no site here accounts for.
      double share =
          sink.total("promoted_space", ".middleAged") / sink.metric("pilotlight.gc.promoted");
      System.out.println(collector + " share of the site: " + share);
      assertThat(share).isGreaterThan(0.5);
    }
  }

  @Test
  void aProfileFromAFullTableIsMarked() throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(17)
                .agent("start=blocking,alloc.interval=16k")
                .sendingTo(sink)
                .flags("-Xmx256m -Xmn32m -Dretained=100 -Dseconds=1".split(" "))
                .start(HeapChurn.class)
                .succeed()) {
      assertThat(sink.samples("inuse_space"))
          .isNotEmpty()
          .allMatch(sample -> sample.root().startsWith("[incomplete"));
    }
  }

  private static Child start(int jdk, Sink sink, String flags) throws IOException {
    return Jvm.on(jdk)
        .agent("window=1s")
        .sendingTo(sink)
        .flags(("-XX:+UseG1GC " + flags).split(" "))
        .start(HeapChurn.class);
  }

  private static String heaviestSite(List<Decoded> samples) {
    return samples.stream()
        .collect(
            Collectors.groupingBy(
                sample -> sample.frames().get(Math.min(1, sample.frames().size() - 1)).function(),
                Collectors.summingLong(Decoded::value)))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .orElseThrow()
        .getKey();
  }
}
