package dev.pilotlight.e2e;

import static dev.pilotlight.e2e.support.Tools.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pilotlight.crowd.Crowd;
import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.exporter.contract.Decoded;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.CpuAndSleep;
import dev.pilotlight.workloads.VirtualThreadWork;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VirtualThreadsTest {
  @ParameterizedTest
  @ValueSource(ints = {21, 25})
  void aCensusIsExactWhenItCanBeAndAlwaysEnds(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking")
                .flags("--enable-preview", "-Xmx6g")
                .sendingTo(sink)
                .start(VirtualThreadWork.class, "census")
                .succeed()) {
      System.out.println(app.stdout().replace('\n', ' '));
      assertThat(app.stdout())
          .contains(
              "complete=true",
              "inScopes=13",
              "largest=30000 true",
              "crowd=100000",
              "groups=[60000, 30000, 10000]",
              "filtered=1",
              "stuck=false");
      assertThat(app.number("text")).isLessThan(20_000);
      // The filter would hold it for five seconds a thread.
      assertThat(app.number("stuckMillis")).isLessThan(2_000);
      assertThat(app.number("churnMillis")).isLessThan(10_000);
      assertClose(jdk + " crowd during churn", app.number("crowdInChurn"), 100_000, 5);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {21, 25})
  void theProfileScalesASampleOfAMillionThreads(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("")
                .flags("-Xmx4g")
                .sendingTo(sink)
                .start(VirtualThreadWork.class, "parked", 1_000_000)) {
      double parkedNanos = 1e6 * app.number("parked");
      app.await(
          "a census",
          () ->
              sink.points("pilotlight.thread.virtual.count").stream()
                      .anyMatch(point -> point.timeNanos() > parkedNanos + 1e9)
                  && sink.samples("threads").stream()
                      .anyMatch(sample -> sample.timeNanos() > parkedNanos));
      List<Decoded> census = sink.latest("threads");
      Crowd.SHARES.forEach(
          (method, share) -> {
            double measured =
                census.stream()
                        .filter(sample -> sample.in("." + method))
                        .mapToLong(Decoded::value)
                        .sum()
                    / 1e6;
            System.out.println(jdk + " share of " + method + ": " + measured + " against " + share);
            assertThat(measured).isCloseTo(share, within(0.03));
          });
      assertThat(census)
          .filteredOn(sample -> sample.in(".awaitQueue"))
          .allSatisfy(
              sample ->
                  assertThat(sample.labels())
                      .containsEntry("thread.kind", "virtual")
                      .containsEntry("thread.state", "waiting"));
      assertThat(census)
          .anyMatch(
              sample ->
                  sample.in("VirtualThreadWork.main")
                      && sample.value() == 1
                      && sample.labels().containsValue("platform"));
      assertClose(
          jdk + " waiting threads",
          sink.metric("pilotlight.thread.virtual.count", "waiting"),
          1e6,
          1);
      assertThat(sink.points("pilotlight.thread.virtual.mounted").isEmpty()).isEqualTo(jdk == 21);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {21, 25})
  void unmountedThreadsHaveWallTime(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("window=1s")
                .sendingTo(sink)
                .start(VirtualThreadWork.class, "sleep")
                .succeed()) {
      assertClose(jdk + " virtual sleep", sink.total("wall", ".nap"), 50_000e9, 15);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {21, 25})
  void whatTheEngineGetsWrongIsMarkedOrLeftOut(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking")
                .flags("-Djdk.virtualThreadScheduler.parallelism=8")
                .sendingTo(sink)
                .start(VirtualThreadWork.class, "contend")
                .succeed()) {
      assertThat(sink.samples("samples"))
          .filteredOn(sample -> sample.in(".dive"))
          .isNotEmpty()
          .allMatch(
              sample ->
                  sample.root().equals("[truncated]") || sample.in("ForkJoinWorkerThread.run"))
          .anyMatch(sample -> sample.root().equals("[truncated]"));
      double waitedNanos = sink.total("delay", sample -> sample.leaf().equals("java.lang.Object"));
      if (jdk == 21) {
        assertClose("pinned monitor waits", waitedNanos, app.number("waited"), 35);
      } else {
        assertThat(sink.samples("delay")).noneMatch(sample -> sample.in("VirtualThread.run"));
        assertThat(sink.metric("pilotlight.agent.samples.dropped", "virtual_monitor_wait"))
            .isPositive();
      }
    }
  }

  @Test
  void onJdk17TheProfileHasPlatformThreadsByStateWithoutStoppingTheWorld() throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(17)
                .agent("start=blocking,window=1s")
                .flags("-Xlog:safepoint")
                .sendingTo(sink)
                .start(CpuAndSleep.class)
                .succeed()) {
      long third = List.copyOf(sink.windows("threads").keySet()).get(2);
      List<Decoded> sleepers =
          sink.samples("threads").stream()
              .filter(sample -> sample.timeNanos() == third && sample.in(".nap"))
              .toList();
      assertThat(sleepers.stream().mapToLong(Decoded::value).sum()).isBetween(5L, 7L);
      assertThat(sleepers)
          .allSatisfy(
              sample -> assertThat(sample.labels()).containsEntry("thread.state", "timed_waiting"));
      assertThat(app.stdout()).doesNotContain("ThreadDump");
    }
  }
}
