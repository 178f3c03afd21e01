package dev.pilotlight.agent.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Sample;
import dev.pilotlight.exporter.model.SpanLink;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProfileBuilderTest {
  private final ProfileBuilder builder = new ProfileBuilder(Kind.WALL, new SampleCounts());

  @Test
  void foldsStacksPastItsBoundAndKeepsTheTotal() {
    for (int i = 0; i < 100_000; i++) {
      builder.add(CallStack.marker("m" + i), Labels.NONE, null, 0, 2.5);
    }
    List<Sample> samples = builder.build(0, 1).samples();
    assertThat(samples)
        .hasSizeLessThan(50_000)
        .anyMatch(sample -> sample.stack().equals(CallStack.marker("[too many stacks]")));
    assertThat(samples.stream().mapToLong(sample -> sample.value(0)).sum()).isEqualTo(250_000);
  }

  @Test
  void dropsTheLinksOfTheLightestSamples() {
    for (int i = 1; i <= 100_000; i++) {
      builder.add(
          CallStack.marker("m"), Labels.NONE, new SpanLink("t", "s" + i), 0, i == 7 ? 1_000 : 1);
    }
    List<Sample> samples = builder.build(0, 1).samples();
    assertThat(samples)
        .hasSizeLessThanOrEqualTo(2_001)
        .anyMatch(sample -> new SpanLink("t", "s7").equals(sample.link()));
    assertThat(samples.stream().mapToLong(sample -> sample.value(0)).sum()).isEqualTo(100_999);
  }
}
