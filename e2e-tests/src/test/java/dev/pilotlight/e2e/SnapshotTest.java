package dev.pilotlight.e2e;

import static dev.pilotlight.e2e.support.Tools.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.exporter.contract.Decoded;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.OrdersLoad;
import dev.pilotlight.harness.Project;
import dev.pilotlight.workloads.Probing;
import dev.pilotlight.workloads.SnapshotStress;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {
  private static final String SNAPSHOTS = "pilotlight.agent.snapshots";

  @ParameterizedTest
  @CsvSource({
    "17, -XX:+UseG1GC", "17, -XX:+UseZGC -XX:TieredStopAtLevel=1",
    "21, -XX:+UseG1GC -XX:-TieredCompilation", "21, -XX:+UseZGC -XX:ReservedCodeCacheSize=12m",
    "25, -XX:+UseG1GC -XX:ReservedCodeCacheSize=12m -XX:+UseCompactObjectHeaders", "25, -XX:+UseZGC"
  })
  void everySnapshotEqualsTheThrowable(int jdk, String flags) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking")
                .sendingTo(sink)
                .withWhiteBox()
                .withTestLibraries()
                .flags(flags.split(" "))
                .agentOf(SnapshotStress.class, "")
                .flags(
                    "-Xmx512m",
                    "-XX:CompileCommand=quiet",
                    "-XX:CompileCommand=exclude,*SnapshotStress::neverCompiled",
                    "-Dsun.reflect.inflationThreshold=2000000000",
                    "-Djdk.reflect.useNativeAccessorOnly=true")
                .start(SnapshotStress.class, Long.getLong("captures", 2_000_000))
                .succeed()) {
      System.out.println(
          jdk
              + " "
              + flags
              + ": "
              + app.text("compared")
              + " compared, "
              + sink.metric(SNAPSHOTS, "fast")
              + " by the fast path");
      assertThat(sink.metric(SNAPSHOTS, "fast")).isGreaterThan(app.number("compared") / 10);
      assertThat(app.number("unloaded")).isPositive();
      assertThat(app.text("loaderCollected")).isEqualTo("true");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onARealServiceMostSnapshotsHitUnlessSwitchedOff(boolean fast) throws IOException {
    try (Sink sink = Sink.http();
        Child service =
            Jvm.on(25)
                .agent("snapshot.fast=" + fast)
                .sendingTo(sink)
                .startJar(Project.SPRING_SERVICE, "--orders.caller-locations=true")) {
      OrdersLoad.run(service, Duration.ofSeconds(fast ? Long.getLong("load.seconds", 15) : 3));
      service.terminate();
      double hitRate = sink.metric(SNAPSHOTS, "fast") / sink.metric(SNAPSHOTS);
      System.out.printf("hit rate %.3f of %.0f snapshots%n", hitRate, sink.metric(SNAPSHOTS));
      assertThat(hitRate).isBetween(fast ? 0.3 : 0, fast ? 1.0 : 0);
      assertThat(service.number("wrong")).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void probeTotalsAtTenMillionCallsASecond(int jdk) throws IOException {
    try (Sink sink = Sink.http();
        Child app = Jvm.on(jdk).agent("window=1s").sendingTo(sink).start(Probing.class)) {
      app.await("the agent", () -> !sink.points().isEmpty());
      app.tell("go");
      app.succeed();

      System.out.println("probe calls a second: " + app.text("callsPerSecond"));
      assertClose(
          jdk + " probe total",
          sink.total("written"),
          app.number("small") + app.number("large"),
          5);
      assertClose(
          jdk + " probe at a site", sink.total("written", ".smallWrites"), app.number("small"), 10);
      assertThat(sink.samples("written"))
          .filteredOn(sample -> sample.leaf().endsWith("Probing.run"))
          .singleElement()
          .satisfies(
              sample -> {
                assertThat(sample.value()).isEqualTo(7);
                assertThat(sample.unit()).isEqualTo("bytes");
                assertThat(sample.labels()).containsEntry("tenant", "acme");
              });
      assertThat(sink.metric("pilotlight.agent.samples.taken", "probe")).isLessThan(20_000);
      assertThat(app.number("heapGrowth")).isLessThan(4 << 20);
      assertThat(
              sink.samples().stream()
                  .map(Decoded::type)
                  .filter(type -> type.startsWith("extra"))
                  .distinct())
          .hasSize(31);
      // The JVM prints the other line for any class that loads with the stack nearly full.
      assertThat(app.stderr().lines())
          .filteredOn(line -> !line.contains("transform method call failed"))
          .hasSize(9)
          .allMatch(line -> line.contains("32 probes already"));
    }
  }
}
