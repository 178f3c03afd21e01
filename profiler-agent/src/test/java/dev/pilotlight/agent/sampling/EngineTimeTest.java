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
    assertThat(microsOfOneSample(50, 65) - microsOfOneSample(50, 5)).isEqualTo(60);
  }

  @Test
  void aWalkThatWaitedForACoreCostsLittleMoreThanAColdOne() {
    assertThat(microsOfOneSample(50, 100_000)).isBetween(microsOfOneSample(50, 65), 100.0);
  }
}
