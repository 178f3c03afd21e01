package dev.pilotlight.e2e;

import static dev.pilotlight.e2e.support.Tools.assertClose;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.exporter.contract.Decoded;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.CpuAndSleep;
import dev.pilotlight.workloads.LockWaits;
import dev.pilotlight.workloads.ShortThreads;
import dev.pilotlight.workloads.ThreeSizes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The four sampled kinds, against workloads that know their own truth. */
class AccuracyTest {
  private static final double PERCENT = 10;

  @ParameterizedTest
  @MethodSource(Tools.JDKS)
  void cpuPerMethodAndWallTimeOfSleepers(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking,window=2s")
                .sendingTo(sink)
                .start(CpuAndSleep.class)
                .succeed()) {
      assertClose(
          jdk + " heavy CPU", sink.total("samples", ".heavy"), app.number("heavy"), PERCENT);
      assertClose(
          jdk + " light CPU", sink.total("samples", ".light"), app.number("light"), PERCENT);
      assertClose(jdk + " sleep", sink.total("wall", ".nap"), app.number("nap"), PERCENT);

      assertThat(sink.samples("wall"))
          .filteredOn(sample -> sample.in(".nap"))
          .allSatisfy(
              sample -> {
                assertThat(sample.labels()).isEqualTo(Map.of("thread.pool", "napper"));
                assertThat(sample.in("CpuAndSleep$$Lambda.run")).isTrue();
              });
      assertThat(sink.samples("samples"))
          .filteredOn(sample -> sample.in(".burnCpu") && sample.in(".dive"))
          .isNotEmpty()
          .allSatisfy(
              sample -> {
                assertThat(sample.frames()).hasSize(513);
                assertThat(sample.root()).isEqualTo("[truncated]");
              });
      NavigableMap<Long, Long> windows = sink.windows("wall");
      windows
          .headMap(windows.lastKey())
          .forEach(
              (start, end) ->
                  assertThat(windows.higherKey(start)).isCloseTo(end, within(200_000L)));
      assertThat(app.stderr()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource(Tools.JDKS)
  void totalCpuOfThreadsTooShortToSample(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking")
                .sendingTo(sink)
                .start(ShortThreads.class)
                .succeed()) {
      assertClose(jdk + " CPU of short threads", sink.total("samples"), app.number("cpu"), PERCENT);
      assertThat(sink.total("samples", "[unsampled]")).isGreaterThan(2.5e9);
    }
  }

  @ParameterizedTest
  @MethodSource(Tools.JDKS)
  void shortAndLongLockWaits(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk).agent("start=blocking").sendingTo(sink).start(LockWaits.class).succeed()) {
      for (String site : List.of("shortMonitor", "longMonitor", "shortLock", "longLock")) {
        assertClose(jdk + " " + site, sink.total("delay", "." + site), app.number(site), PERCENT);
        assertClose(
            jdk + " " + site + " count",
            sink.total("contentions", "." + site),
            app.number(site + ".count"),
            30);
      }
      assertThat(sink.samples("delay"))
          .filteredOn(sample -> sample.in(".longMonitor"))
          .extracting(Decoded::leaf)
          .contains(LockWaits.class.getName() + "$Ledger");
    }
  }

  @ParameterizedTest
  @MethodSource(Tools.JDKS)
  void allocationAtAnIntervalAsLargeAsTheObjects(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking,alloc.interval=512k")
                .flags("-Xmx512m")
                .sendingTo(sink)
                .start(ThreeSizes.class, 3)
                .succeed()) {
      for (String site : List.of(".small", ".medium", ".large")) {
        assertClose(
            jdk + " bytes at " + site,
            sink.total("alloc_space", site),
            app.number("bytes"),
            PERCENT);
      }
      assertClose(
          jdk + " small objects",
          sink.total("alloc_objects", ".small"),
          app.number("bytes") / 64,
          PERCENT);
      assertThat(sink.samples("alloc_space"))
          .filteredOn(sample -> sample.in(".large"))
          .extracting(Decoded::leaf)
          .contains("byte[]");
    }
  }

  @ParameterizedTest
  @MethodSource(Tools.JDKS)
  void totalsStayRightWhileTheIntervalsAdapt(int jdk) throws IOException {
    int seconds = 12;
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking,window=1s")
                .flags("-Xmx512m")
                .sendingTo(sink)
                .start(ThreeSizes.class, seconds)
                .succeed()) {
      double bytes = 3 * app.number("bytes");
      assertClose(
          jdk + " bytes while adapting",
          sink.total("alloc_space", "ThreeSizes.main"),
          bytes,
          PERCENT);
      for (String site : List.of(".small", ".medium", ".large")) {
        // With 600 samples a site the standard error is 4%, so 10% would fail by chance.
        assertClose(
            jdk + " bytes while adapting at " + site,
            sink.total("alloc_space", site),
            bytes / 3,
            18);
      }
      assertClose(
          jdk + " sleep while adapting", sink.total("wall", ".nap"), app.number("nap"), PERCENT);

      long thirdSecond = sink.windows("alloc_space").firstKey() + SECONDS.toNanos(3);
      assertThat(sink.samples("alloc_space"))
          .filteredOn(sample -> sample.timeNanos() > thirdSecond)
          .allSatisfy(
              sample ->
                  assertThat(bytes / seconds / (double) sample.period())
                      .as("samples a second")
                      .isBetween(40.0, 450.0));
      assertThat(sink.points("pilotlight.agent.wall.interval"))
          .anyMatch(point -> point.value() > 0.4);
    }
  }
}
