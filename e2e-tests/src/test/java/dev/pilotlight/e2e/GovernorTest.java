package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Point;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.DeepAllocation;
import dev.pilotlight.workloads.Governed;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class GovernorTest {
  private static final String AGENT = "pilotlight.agent.";
  private static final int SECONDS_OF_WORK = 30;

  private static Child start(String settings, Sink sink) throws IOException {
    return Jvm.on(25)
        .agent("start=blocking,window=2s," + settings)
        .flags("-Xmx256m", "-XX:ActiveProcessorCount=1")
        .sendingTo(sink)
        .start(Governed.class, SECONDS_OF_WORK);
  }

  private static List<Double> values(Sink sink, String metric) {
    return sink.points(AGENT + metric).stream().map(Point::value).toList();
  }

  @Test
  void itsEstimateIsWhatTheSamplesCostTheApplication() throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(25)
                .agent("start=blocking,window=2s,profiles=alloc,alloc.interval=16k")
                .flags("-Xmx32m")
                .sendingTo(sink)
                .start(DeepAllocation.class, 12)) {
      app.succeed();

      List<Double> costs = values(sink, "cpu.cost").stream().sorted().toList();
      assertThat(costs.get(costs.size() / 2)).isCloseTo(app.number("cores"), withinPercentage(40));
    }
  }

  @Test
  void overBudgetItBacksOffToTheFloorWithTrueTotals() throws IOException {
    try (Sink governed = Sink.http();
        Sink free = Sink.http();
        Child app = start("budget.cpu=0.01 %,lock.interval=5ms", governed);
        Child other = start("budget.cpu=OFF", free)) {
      assertThat(app.succeed().stderr() + other.succeed().stderr()).isEmpty();

      assertThat(values(governed, "cpu.interval")).startsWith(0.01).endsWith(0.04);
      assertThat(values(governed, "wall.interval")).last().matches(seconds -> seconds >= 0.4);
      assertThat(values(governed, "lock.interval")).containsOnly(0.005);
      assertThat(values(governed, "cpu.budget")).containsOnly(0.0001);
      assertThat(governed.metric(AGENT + "alloc.interval"))
          .isGreaterThan(4 * free.metric(AGENT + "alloc.interval"));
      assertThat(values(free, "cpu.interval")).containsOnly(0.01);
      assertThat(values(free, "cpu.budget")).isEmpty();
      assertThat(values(free, "cpu.cost")).isNotEmpty().allMatch(cores -> cores > 0);

      assertThat(governed.total("samples", ".compute"))
          .isCloseTo(app.number("cpu"), withinPercentage(10));
      assertThat(governed.total("alloc_space", "Governed.main"))
          .isCloseTo(app.number("bytes"), withinPercentage(10));
      assertThat(governed.total("wall", ".nap"))
          .isCloseTo(SECONDS_OF_WORK * 1e9, withinPercentage(10));
    }
  }
}
