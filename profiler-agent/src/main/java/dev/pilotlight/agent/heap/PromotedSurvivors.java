package dev.pilotlight.agent.heap;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import dev.pilotlight.agent.gc.Sweeps;
import dev.pilotlight.agent.sampling.Survivor;
import dev.pilotlight.exporter.model.CallStack;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Divides the bytes that were promoted during a recording among its survivors. Each stands for its
 * own bytes. The rest has died, and goes to the sites that have more recent promotion than their
 * earlier survivors explain.
 *
 * @param unsampledBytes were promoted too, at sites that no sample shows
 */
record PromotedSurvivors(List<Share> shares, double unsampledBytes) {
  record Share(Survivor survivor, double bytes) {}

  private static final int WANTED_SAMPLES = 20;

  /** A concurrent collector's young bytes include garbage made while it ran. */
  private static final double MAX_YOUNG_SHARE = 0.75;

  private static final int MAX_WINDOWS_TO_WAIT = 3;

  /**
   * A site gets at most this many times what its recent rate would have promoted. The rest may be
   * from a batch that has finished and left no survivor.
   */
  private static final double MAX_EXTRAPOLATION = 2;

  /**
   * Whether a recording should last another window. An old collection frees the samples that tell
   * where short-lived promotion comes from, and new ones take a while to gather.
   */
  static boolean isWorthWaiting(
      double samplesPerWindow, double windowsSinceOldCollection, int windowsWaited) {
    double windowsNeeded = WANTED_SAMPLES / samplesPerWindow;
    return windowsSinceOldCollection < windowsNeeded
        && windowsNeeded - windowsSinceOldCollection <= MAX_WINDOWS_TO_WAIT - windowsWaited;
  }

  /**
   * @param survivors allocated between {@code startNanos} and the last collection, and small enough
   *     to have been young
   * @param oldStartNanos when the latest old collection started
   */
  static PromotedSurvivors of(
      List<Survivor> survivors,
      double promotedBytes,
      long startNanos,
      Sweeps.Sweep last,
      OptionalLong oldStartNanos) {
    List<Survivor> promoted = withoutTheYoung(survivors, last.youngBytes());
    if (promoted.isEmpty() || promotedBytes <= 0) {
      return new PromotedSurvivors(List.of(), promotedBytes);
    }
    // No object stays young for longer than promotion takes to drain the survivor spaces.
    double lengthNanos = (double) (last.startNanos() - startNanos);
    double drainNanos = (double) last.youngBytes() / promotedBytes * lengthNanos;
    long youthNanos =
        Math.min(last.startNanos() - promoted.get(0).allocatedNanos(), (long) drainNanos);
    // Those promoted since the old generation was collected are all still there, dead or alive.
    // Of the earlier ones only the long-lived are.
    long oldNanos = oldStartNanos.orElse(startNanos);
    List<Survivor> recent =
        promoted.stream()
            .takeWhile(survivor -> survivor.allocatedNanos() + youthNanos - oldNanos > 0)
            .toList();
    List<Survivor> earlier = promoted.subList(recent.size(), promoted.size());
    double recentShareOfTime = Math.min(1, (double) (last.startNanos() - oldNanos) / lengthNanos);
    return divide(promotedBytes, recent, earlier, recentShareOfTime);
  }

  private static PromotedSurvivors divide(
      double promotedBytes,
      List<Survivor> recent,
      List<Survivor> earlier,
      double recentShareOfTime) {
    double sampledBytes = bytesOf(recent) + bytesOf(earlier);
    if (sampledBytes >= promotedBytes) {
      return new PromotedSurvivors(
          Stream.concat(recent.stream(), earlier.stream())
              .map(survivor -> new Share(survivor, survivor.bytes() * promotedBytes / sampledBytes))
              .toList(),
          0);
    }
    Map<CallStack, Double> dying =
        dyingFractions(recent, earlier, recentShareOfTime / (1 - recentShareOfTime));
    ToDoubleFunction<Survivor> claim =
        survivor -> survivor.bytes() * dying.getOrDefault(survivor.stack(), 0.0);
    double claims = recent.stream().mapToDouble(claim).sum();
    double deadBytes = promotedBytes - sampledBytes;
    double grantedBytes =
        claims > 0 ? Math.min(deadBytes, claims * (MAX_EXTRAPOLATION / recentShareOfTime - 1)) : 0;
    double perClaim = claims > 0 ? grantedBytes / claims : 0;
    return new PromotedSurvivors(
        Stream.concat(
                recent.stream()
                    .map(one -> new Share(one, one.bytes() + perClaim * claim.applyAsDouble(one))),
                earlier.stream().map(one -> new Share(one, one.bytes())))
            .toList(),
        deadBytes - grantedBytes);
  }

  /** For each site, how much of its recent promotion is not the long-lived kind seen earlier. */
  private static Map<CallStack, Double> dyingFractions(
      List<Survivor> recent, List<Survivor> earlier, double recentPerEarlierTime) {
    Map<CallStack, Double> longLivedBytes =
        earlier.stream().collect(groupingBy(Survivor::stack, summingDouble(Survivor::bytes)));
    Map<CallStack, Double> fractions = new HashMap<>();
    recent.stream()
        .collect(groupingBy(Survivor::stack))
        .forEach(
            (site, samples) -> {
              Double longLived = longLivedBytes.get(site);
              // One sample too many is chance, and must not give a leak the blame.
              double explained =
                  longLived == null
                      ? 0
                      : longLived * recentPerEarlierTime / bytesOf(samples) + 1.0 / samples.size();
              fractions.put(site, Math.max(0, 1 - explained));
            });
    return fractions;
  }

  /** Newest first. The tenuring threshold moves, but the newest fill the survivor spaces. */
  private static List<Survivor> withoutTheYoung(List<Survivor> survivors, long youngBytes) {
    List<Survivor> newestFirst =
        survivors.stream()
            .sorted(Comparator.comparingLong(Survivor::allocatedNanos).reversed())
            .toList();
    double leftBytes = Math.min((double) youngBytes, MAX_YOUNG_SHARE * bytesOf(survivors));
    int young = 0;
    while (young < newestFirst.size() && leftBytes >= newestFirst.get(young).bytes() / 2) {
      leftBytes -= newestFirst.get(young++).bytes();
    }
    return newestFirst.subList(young, newestFirst.size());
  }

  private static double bytesOf(List<Survivor> survivors) {
    return survivors.stream().mapToDouble(Survivor::bytes).sum();
  }
}
