package dev.pilotlight.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class AdaptiveIntervalTest {
  private final AdaptiveInterval interval =
      new AdaptiveInterval(100, 1_000, 1_000_000_000, 500_000);

  /** Returns the number of restarts that a load causes. */
  private int run(int seconds, IntToDoubleFunction loadAtSecond) {
    int restarts = 0;
    for (int second = 0; second < seconds; second++) {
      interval.observe(loadAtSecond.applyAsDouble(second), 1);
      if (interval.wantsChange()) {
        interval.retune();
        restarts++;
      }
    }
    return restarts;
  }

  @Test
  void settlesAtOnceAndStays() {
    assertThat(run(1, second -> 1e9)).isEqualTo(1);
    assertThat(run(600, second -> 1e9)).isZero();
    assertThat(interval.retune()).isEqualTo(10_000_000);
  }

  @Test
  void burstsDoNotKeepRestartingIt() {
    assertThat(run(3_600, second -> second % 20 < 2 ? 1e9 : 1e6)).isLessThan(10);
  }

  @Test
  void followsALastingLull() {
    run(30, second -> 1e9);
    assertThat(run(130, second -> 1e6)).isBetween(1, 3);
    assertThat(interval.retune()).isEqualTo(10_000);
  }

  @Test
  void aThreadsFirstSampleAfterAChangeBelongsToTheOldInterval() {
    PendingDraws draws = new PendingDraws();
    draws.change(1_000, new long[] {1});
    draws.change(2_000, new long[] {1, 2});
    assertThat(List.of(draws.take(1), draws.take(1), draws.take(2), draws.take(3)))
        .containsExactly(524_288L, 2_000L, 1_000L, 2_000L);
  }
}
