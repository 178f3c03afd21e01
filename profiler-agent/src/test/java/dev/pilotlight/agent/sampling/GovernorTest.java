package dev.pilotlight.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class GovernorTest {
  private final Governor governor = new Governor();

  /** Runs windows of 10 s at costs given as shares of the budget. Returns the number of changes. */
  private int run(int windows, double fixed, double samplingAtFullRate) {
    int changes = 0;
    for (int window = 0; window < windows; window++) {
      double sampling = samplingAtFullRate / governor.slowdown();
      changes += governor.observe(new Cost(fixed + sampling, sampling, 1), 10) ? 1 : 0;
    }
    return changes;
  }

  @Test
  void startingUpAndABriefOverrunChangeNothing() {
    assertThat(run(2, 10, 10) + run(5, 0.2, 0.2) + run(1, 0.2, 1.5) + run(100, 0.3, 0.6)).isZero();
  }

  @Test
  void backsOffFarEnoughInOneStepAndStaysThere() {
    assertThat(run(3, 0.2, 2)).isEqualTo(1);
    assertThat(run(1_000, 0.2, 2)).isZero();
    assertThat(List.of(governor.slowdown(), governor.cpuSlowdown())).containsExactly(4, 1);
  }

  @Test
  void theWindowAfterAChangeDoesNotCount() {
    run(3, 0.2, 2);
    assertThat(run(1, 5, 2)).isZero();
  }

  @Test
  void aSmallLastingOverrunAddsUp() {
    run(20, 0.2, 0.9);
    assertThat(governor.slowdown()).isEqualTo(2);
  }

  @Test
  void stopsAtTheFloorAndComesBackAStepAMinute() {
    run(100, 0.2, 1_000);
    assertThat(List.of(governor.slowdown(), governor.cpuSlowdown())).containsExactly(8, 4);
    assertThat(run(6, 0.2, 0.2)).isEqualTo(1);
    assertThat(run(21, 0.2, 0.2)).isEqualTo(3);
    assertThat(governor.slowdown()).isEqualTo(1);
  }

  @Test
  void keepsSamplingWhenThatIsNotWhatCosts() {
    assertThat(run(100, 3, 0.05)).isZero();
  }

  @Test
  void comesBackWhenSamplingHasBecomeNegligible() {
    run(10, 3, 10);
    run(30, 3, 0.05);
    assertThat(governor.slowdown()).isEqualTo(1);
  }

  @Test
  void anInfiniteBudgetIsNeverExceeded() {
    for (int window = 0; window < 10; window++) {
      assertThat(governor.observe(new Cost(100, 100, Double.POSITIVE_INFINITY), 10)).isFalse();
    }
  }
}
