package dev.pilotlight.agent.heap;

import static dev.pilotlight.agent.heap.PromotedSurvivors.isWorthWaiting;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PromotedSurvivorsTest {
  @Test
  void aRecordingOutlastsAnOldCollectionUntilItHasAFairSample() {
    assertThat(isWorthWaiting(25, 0.15, 0)).isTrue();
    assertThat(isWorthWaiting(25, 1.15, 1)).isFalse();
  }

  @Test
  void itDoesNotWaitInVain() {
    assertThat(isWorthWaiting(1, 0.15, 0)).as("slow promotion").isFalse();
    assertThat(isWorthWaiting(25, 0.15, 3)).as("one old collection after another").isFalse();
  }
}
