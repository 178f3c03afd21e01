package dev.pilotlight.agent.heap;

import static dev.pilotlight.agent.heap.PromotedSurvivors.isWorthWaiting;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pilotlight.agent.gc.Sweeps;
import dev.pilotlight.agent.sampling.Survivor;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PromotedSurvivorsTest {
  private static final double SECONDS = 10;
  private static final double BYTES_PER_SECOND = 20e6;
  private static final double YOUTH_SECONDS = 0.15;
  private static final double LIFE_SECONDS = 0.4;
  private static final CallStack LEAK = CallStack.marker("leak");
  private static final CallStack SHORT_LIVED = CallStack.marker("short-lived");

  /** A recording in which a leak and a site of short-lived objects share the promotion. */
  private static PromotedSurvivors record(
      Random random,
      double leakShare,
      double intervalBytes,
      double secondsSinceOldCollection,
      double shortLivedUntilSecond) {
    double oldSecond = SECONDS - secondsSinceOldCollection;
    List<Survivor> survivors = new ArrayList<>();
    double gapSeconds = intervalBytes / BYTES_PER_SECOND;
    for (double second = gapSeconds * random.nextExponential();
        second < SECONDS;
        second += gapSeconds * random.nextExponential()) {
      boolean leaks = random.nextDouble() < leakShare;
      if (leaks || (second < shortLivedUntilSecond && second + LIFE_SECONDS > oldSecond)) {
        survivors.add(
            new Survivor(
                leaks ? LEAK : SHORT_LIVED, Labels.NONE, 100, intervalBytes / 100, nanos(second)));
      }
    }
    return PromotedSurvivors.of(
        survivors,
        SECONDS * BYTES_PER_SECOND,
        0,
        new Sweeps.Sweep(nanos(SECONDS), 0, (long) (YOUTH_SECONDS * BYTES_PER_SECOND), 0),
        OptionalLong.of(nanos(oldSecond)));
  }

  private static long nanos(double seconds) {
    return (long) (seconds * 1e9);
  }

  private static double share(PromotedSurvivors promoted, CallStack site) {
    return promoted.shares().stream()
            .filter(share -> share.survivor().stack().equals(site))
            .mapToDouble(PromotedSurvivors.Share::bytes)
            .sum()
        / (SECONDS * BYTES_PER_SECOND);
  }

  @ParameterizedTest
  @CsvSource({
    "0.06, 1e6, 0",
    "0.06, 1e6, 0.2",
    "0.06, 8e6, 0",
    "0.06, 8e6, 0.5",
    "0.06, 8e6, 5",
    "0.5, 4e6, 0.2",
    "1, 1e6, 0"
  })
  void aLeakGetsItsTrueShareHoweverRecentTheOldCollection(
      double leakShare, double intervalBytes, double secondsSinceOldCollection) {
    Random random = new Random(1);
    double meanShare = 0;
    for (int i = 0; i < 1_000; i++) {
      PromotedSurvivors promoted =
          record(random, leakShare, intervalBytes, secondsSinceOldCollection, SECONDS);
      assertThat(
              share(promoted, LEAK)
                  + share(promoted, SHORT_LIVED)
                  + promoted.unsampledBytes() / (SECONDS * BYTES_PER_SECOND))
          .isCloseTo(1, within(1e-9));
      meanShare += share(promoted, LEAK) / 1_000;
    }
    assertThat(meanShare).isCloseTo(leakShare, within(0.04));
  }

  @Test
  void theShortLivedSiteGetsTheBytesThatHaveDied() {
    assertThat(share(record(new Random(1), 0.06, 1e6, 1, SECONDS), SHORT_LIVED))
        .isCloseTo(0.94, within(0.04));
  }

  @Test
  void aLeakIsNotBlamedForABatchThatLeftNoSurvivor() {
    Random random = new Random(1);
    for (int i = 0; i < 100; i++) {
      PromotedSurvivors promoted = record(random, 0.1, 2e5, 4, 5);
      assertThat(share(promoted, LEAK)).isLessThan(0.25);
    }
  }

  @Test
  void whatWasLoadedBeforeAnOldCollectionIsNotBlamedOnWhatCameAfter() {
    List<Survivor> survivors = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      boolean loading = i < 180;
      survivors.add(
          new Survivor(
              loading ? LEAK : SHORT_LIVED, Labels.NONE, 100, 1e4, nanos(loading ? 1 : 9) + i));
    }
    PromotedSurvivors promoted =
        PromotedSurvivors.of(
            survivors,
            SECONDS * BYTES_PER_SECOND,
            0,
            new Sweeps.Sweep(nanos(SECONDS), 0, 0, 0),
            OptionalLong.of(nanos(5)));
    assertThat(share(promoted, LEAK)).isCloseTo(0.9, within(0.001));
  }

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
