package dev.pilotlight.agent.gc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Promotion by the collectors that copy in pauses. A plain young collection shows it. One that also
 * frees old objects hides it, so there it is imputed from the latest plain ones.
 */
final class PromotionModel {
  private static final int REMEMBERED = 5;

  /** After so many full collections in a row, what the plain ones taught is too old. */
  private static final int MAX_FULL_IN_A_ROW = 3;

  /** If more of eden survives, data is being loaded, and that says nothing about what follows. */
  private static final double MAX_STEADY_RETENTION = 0.4;

  private static final int MAX_UNEXPLAINED = 64;

  /** Bounds this close need no model. */
  private static final long CLOSE_BYTES = 4 << 20;

  private final Promotion promotion;
  private final Deque<Double> promotedPerSurvivor = new ArrayDeque<>();
  private final Deque<Double> retainedPerEden = new ArrayDeque<>();

  /** Full collections that wait for the next plain one to say what they promoted. */
  private final List<GcEvent> unexplained = new ArrayList<>();

  private int fullInARow;

  PromotionModel(Promotion promotion) {
    this.promotion = promotion;
  }

  void young(GcEvent gc, long promotedBytes) {
    if (gc.before().equals(gc.after())) {
      return; // Serial reports an empty young collection before each full one.
    }
    fullInARow = 0;
    promotion.add(promotedBytes, 0);
    remember(promotedPerSurvivor, promotedBytes, gc.before().survivor());
    remember(
        retainedPerEden,
        Math.max(0, promotedBytes + gc.after().survivor() - gc.before().survivor()),
        gc.before().eden());
    if (!retainedPerEden.isEmpty()) {
      unexplained.forEach(full -> promotion.add(0, imputedBytes(full)));
      unexplained.clear();
    }
  }

  void mixed(GcEvent gc, long atLeastBytes, long atMostBytes) {
    long mostBytes = Math.min(atMostBytes, gc.before().young());
    if (promotedPerSurvivor.isEmpty()) {
      addLowerBound(atLeastBytes, mostBytes);
    } else {
      // A burst can inflate either model, and rarely both.
      double expectedBytes = median(promotedPerSurvivor) * (double) gc.before().survivor();
      promotion.add(
          atLeastBytes,
          beyond(
              atLeastBytes,
              retainedPerEden.isEmpty()
                  ? expectedBytes
                  : Math.min(expectedBytes, retainedBytes(gc)),
              mostBytes));
    }
  }

  void full(GcEvent gc) {
    // One that was asked for, and not brought on by allocation, often ends a phase of other work.
    boolean requested = !gc.cause().matches("Allocation Failure|Ergonomics|G1 .*|GCLocker.*");
    if (++fullInARow > MAX_FULL_IN_A_ROW
        || requested
        || (!retainedPerEden.isEmpty() && median(retainedPerEden) > MAX_STEADY_RETENTION)) {
      retainedPerEden.clear();
    }
    if (!retainedPerEden.isEmpty()) {
      promotion.add(leastBytes(gc), imputedBytes(gc));
      return;
    }
    addLowerBound(leastBytes(gc), mostBytes(gc));
    if (!requested && unexplained.size() < MAX_UNEXPLAINED) {
      unexplained.add(gc);
    }
  }

  private long imputedBytes(GcEvent full) {
    return beyond(leastBytes(full), retainedBytes(full), mostBytes(full));
  }

  /** What should have stayed alive, less what is still young. */
  private double retainedBytes(GcEvent gc) {
    return (double) (gc.before().survivor() - gc.after().young())
        + median(retainedPerEden) * (double) gc.before().eden();
  }

  private static long leastBytes(GcEvent full) {
    return Math.max(0, full.oldGrowth());
  }

  private static long mostBytes(GcEvent full) {
    return Math.min(full.before().young() - full.after().young(), full.after().old());
  }

  private static long beyond(long atLeastBytes, double expectedBytes, long atMostBytes) {
    return Math.max(0, Math.min(Math.round(expectedBytes), atMostBytes) - atLeastBytes);
  }

  private void addLowerBound(long atLeastBytes, long atMostBytes) {
    promotion.add(atLeastBytes, 0);
    if (atMostBytes - atLeastBytes > CLOSE_BYTES) {
      promotion.loseTrack();
    }
  }

  private static double median(Deque<Double> ratios) {
    return Medians.of(ratios.stream().mapToDouble(ratio -> ratio));
  }

  private static void remember(Deque<Double> ratios, long bytes, long perBytes) {
    if (perBytes > 0) {
      ratios.addLast((double) bytes / (double) perBytes);
      if (ratios.size() > REMEMBERED) {
        ratios.removeFirst();
      }
    }
  }
}
