package dev.pilotlight.agent.heap;

import dev.pilotlight.agent.gc.Sweeps;
import dev.pilotlight.agent.sampling.Survivor;
import java.util.Comparator;
import java.util.List;

/** Picks a fair sample of promoted objects from the survivors. */
final class PromotedSurvivors {
  private static final int ENOUGH_SAMPLES = 10;

  /** A concurrent collector's young bytes include garbage made while it ran. */
  private static final double MAX_YOUNG_SHARE = 0.75;

  private static final int MAX_WINDOWS_TO_WAIT = 3;

  private PromotedSurvivors() {}

  /**
   * Whether a recording should last another window. Just after an old collection, the promoted
   * objects that are left are mostly the long-lived, and they would get the blame for all.
   */
  static boolean isWorthWaiting(
      double samplesPerWindow, double windowsSinceOldCollection, int windowsWaited) {
    // Twice enough, since the rate is only a mean.
    double windowsNeeded = 2 * ENOUGH_SAMPLES / samplesPerWindow;
    return windowsSinceOldCollection < windowsNeeded
        && windowsNeeded - windowsSinceOldCollection <= MAX_WINDOWS_TO_WAIT - windowsWaited;
  }

  static List<Survivor> among(List<Survivor> survivors, Sweeps.Sweep last, Sweeps sweeps) {
    List<Survivor> newestFirst =
        survivors.stream()
            .filter(survivor -> survivor.sizeBytes() <= sweeps.largestYoungBytes())
            .sorted(Comparator.comparingLong(Survivor::allocatedNanos).reversed())
            .toList();
    // The tenuring threshold moves, but the newest are those that fill the survivor spaces.
    double youngBytes =
        Math.min(
            (double) last.youngBytes(),
            MAX_YOUNG_SHARE * newestFirst.stream().mapToDouble(Survivor::bytes).sum());
    int young = 0;
    while (young < newestFirst.size() && youngBytes >= newestFirst.get(young).bytes() / 2) {
      youngBytes -= newestFirst.get(young++).bytes();
    }
    List<Survivor> promoted = newestFirst.subList(young, newestFirst.size());
    if (promoted.isEmpty() || sweeps.oldStartNanos().isEmpty()) {
      return promoted;
    }
    // Those promoted since the old generation was collected are all still there, dead or alive.
    // Of the earlier ones only the long-lived are, which would hide premature promotion.
    long sinceNanos =
        sweeps.oldStartNanos().getAsLong() - (last.startNanos() - promoted.get(0).allocatedNanos());
    long untouched =
        promoted.stream().filter(survivor -> survivor.allocatedNanos() - sinceNanos > 0).count();
    return promoted.subList(
        0, (int) Math.min(promoted.size(), Math.max(untouched, ENOUGH_SAMPLES)));
  }
}
