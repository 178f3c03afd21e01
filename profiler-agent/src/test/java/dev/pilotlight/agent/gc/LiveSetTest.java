package dev.pilotlight.agent.gc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LiveSetTest {
  private static final long SECOND = 1_000_000_000;

  private final LiveSet liveSet = new LiveSet(0, SECOND);

  private void leakAMebibyteASecond(int readings) {
    IntStream.range(0, readings)
        .forEach(step -> liveSet.add((6L * step) << 20, Quality.MARKED, 6L * step * SECOND));
  }

  @Test
  void aTrendEndsWhenYoungCollectionsShowThatGrowthHas() {
    leakAMebibyteASecond(100);
    assertThat(liveSet.growth(650 * SECOND)).isPresent();
    liveSet.add(600 << 20, Quality.UNCOLLECTED, 650 * SECOND);
    assertThat(liveSet.growth(650 * SECOND)).isEmpty();
  }

  @Test
  void aLateReadingDoesNotBringBackGrowthThatHasEnded() {
    leakAMebibyteASecond(30);
    assertThat(liveSet.growth(180 * SECOND)).isPresent();
    liveSet.add(180 << 20, Quality.MARKED, 2_000 * SECOND);
    assertThat(liveSet.growth(2_000 * SECOND)).isEmpty();
  }

  @Test
  void aBetterReadingGivesWayOnceItIsOld() {
    liveSet.add(1, Quality.MARKED, 0);
    liveSet.add(2, Quality.UNCOLLECTED, 59 * SECOND);
    assertThat(liveSet.current().orElseThrow().bytes()).isEqualTo(1);
    liveSet.add(3, Quality.UNCOLLECTED, 61 * SECOND);
    assertThat(liveSet.current().orElseThrow().bytes()).isEqualTo(3);
  }

  /**
   * The growth in MiB a second at each reading that shows one, for a curve in MiB with noise on it.
   */
  private static List<Double> growths(long seed, int seconds, DoubleUnaryOperator curve) {
    Random random = new Random(seed);
    LiveSet live = new LiveSet(0, SECOND);
    List<Double> growths = new ArrayList<>();
    for (int second = 0; second < seconds; second += 6) {
      live.add(
          (long) ((curve.applyAsDouble(second) + random.nextGaussian()) * (1 << 20)),
          Quality.MARKED,
          second * SECOND);
      live.growth(second * SECOND).ifPresent(growth -> growths.add(growth / (1 << 20)));
    }
    return growths;
  }

  @Property(tries = 20, seed = "3")
  void warmUpStepsAndNoiseAreNoLeak(@ForAll long seed) {
    assertThat(growths(seed, 600, second -> 500 * (1 - Math.exp(-second / 15)))).isEmpty();
    assertThat(growths(seed, 600, second -> second < 300 ? 100 : 400)).isEmpty();
  }

  /** One character a second: whether a leak is reported, from rough and from marked readings. */
  private static String reports(long seed, int seconds, DoubleUnaryOperator curve) {
    Random random = new Random(seed);
    LiveSet live = new LiveSet(0, SECOND);
    StringBuilder reports = new StringBuilder();
    for (int second = 0; second < seconds; second++) {
      boolean marked = second % 9 == 0;
      double mebibytes = curve.applyAsDouble(second) + 3 * random.nextGaussian();
      live.add(
          (long) ((mebibytes + (marked ? 0 : 30)) * (1 << 20)),
          marked ? Quality.MARKED : Quality.UPPER_BOUND,
          second * SECOND);
      reports.append(live.growth(second * SECOND).isPresent() ? '#' : '.');
    }
    return reports.toString();
  }

  @Property(tries = 30, seed = "5")
  void aLeakIsReportedWithoutABreakUntilItEnds(@ForAll long seed) {
    assertThat(reports(seed, 200, second -> 1.3 * second)).as("noisy").matches("\\.+#+");
    assertThat(reports(seed, 300, second -> 1.3 * second + 5 * Math.max(0, second - 150)))
        .as("speeding up")
        .matches("\\.+#+");
    assertThat(reports(seed, 300, second -> 1.3 * Math.min(second, 200)))
        .as("ending")
        .matches("\\.+#+\\.{40,100}");
  }

  @Property(tries = 10, seed = "4")
  void aLeakIsFoundWheneverItStartsAndHoweverSlowItIs(@ForAll long seed) {
    assertThat(growths(seed, 1_100, second -> 100 + Math.max(0, second - 1_000)))
        .last()
        .satisfies(growth -> assertThat(growth).isBetween(0.8, 1.2));
    assertThat(growths(seed, 3_000, second -> 100 + second / 50))
        .last()
        .satisfies(growth -> assertThat(growth).isBetween(0.016, 0.024));
  }
}
