package dev.pilotlight.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EngineTimeTest {
  private static double microsOfOneSample(int depth, long walkMicros) {
    EngineTime time = new EngineTime();
    time.addSample(depth);
    time.addWalks(1_000 * walkMicros);
    return time.nanos() / 1_000;
  }

  @Test
  void aColdWalkCostsWhatItTook() {
    assertThat(microsOfOneSample(50, 45) - microsOfOneSample(50, 5)).isEqualTo(40);
  }

  @Test
  void waitingForACoreDoesNotCount() {
    assertThat(microsOfOneSample(150, 100_000))
        .isBetween(microsOfOneSample(150, 30), microsOfOneSample(150, 50));
    assertThat(microsOfOneSample(150, 150)).isLessThan(2 * microsOfOneSample(150, 50));
  }
}
