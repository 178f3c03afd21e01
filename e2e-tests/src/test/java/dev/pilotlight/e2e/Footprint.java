package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.OrdersLoad;
import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Prints the figures behind the sizing table, as the agent itself reports them. Not run in CI. */
class Footprint {
  private static final String AGENT = "pilotlight.agent.";

  @Test
  void ofTheSpringServiceUnderFullLoad() throws IOException {
    try (Sink sink = Sink.http();
        Child service = Jvm.on(25).agent("").sendingTo(sink).startJar(Project.SPRING_SERVICE)) {
      OrdersLoad.run(service, Duration.ofSeconds(25));
      double[] before = read(sink);
      OrdersLoad.run(service, Duration.ofSeconds(40));
      double[] after = read(sink);

      double seconds = after[0] - before[0];
      assertThat(seconds).isPositive();
      System.out.printf(
          "footprint: blind %.3f%% of the time; threads %.1f ms/s; each 10 s, %.0f kB of profiles"
              + " and %.1f kB of metrics%n",
          100 * (after[1] - before[1]) / seconds,
          1e3 * (after[2] - before[2]) / seconds,
          (after[3] - before[3]) / 100 / seconds,
          (after[4] - before[4]) / 100 / seconds);
    }
  }

  private static double[] read(Sink sink) {
    return new double[] {
      sink.points().stream().mapToLong(point -> point.timeNanos()).max().orElseThrow() / 1e9,
      sink.metric(AGENT + "blind.time"),
      sink.metric(AGENT + "cpu.time"),
      sink.metric(AGENT + "sent", "profiles"),
      sink.metric(AGENT + "sent", "metrics")
    };
  }
}
