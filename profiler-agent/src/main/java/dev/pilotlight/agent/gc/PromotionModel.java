package dev.pilotlight.agent.gc;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.DoubleUnaryOperator;

/**
 * Promotion by the collectors that copy in pauses. A plain young collection shows it. One that also
 * frees old objects hides it, so there it is imputed from the latest plain ones.
 */
final class PromotionModel {
  private static final int REMEMBERED = 5;

  /** After so many full collections in a row, what the plain ones taught is too old. */
  private static final int MAX_FULL_IN_A_ROW = 3;

  /** Bounds this close need no model. */
  private static final long CLOSE_BYTES = 4 << 20;

  private final Promotion promotion;
  private final Deque<Double> promotedPerSurvivor = new ArrayDeque<>();
  private final Deque<Double> retainedPerEden = new ArrayDeque<>();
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
  }

  void mixed(GcEvent gc, long atLeastBytes, long atMostBytes) {
    impute(
        atLeastBytes,
        Math.min(atMostBytes, gc.before().young()),
        promotedPerSurvivor,
        ratio -> ratio * (double) gc.before().survivor());
  }

  void full(GcEvent gc) {
    // One that was asked for, and not brought on by allocation, often ends a phase of other work.
    if (++fullInARow > MAX_FULL_IN_A_ROW
        || !gc.cause().matches("Allocation Failure|Ergonomics|G1 .*|GCLocker.*")) {
      retainedPerEden.clear();
    }
    long atMostBytes = Math.min(gc.before().young() - gc.after().young(), gc.after().old());
    impute(
        Math.max(0, gc.oldGrowth()),
        atMostBytes,
        retainedPerEden,
        ratio ->
            (double) (gc.before().survivor() - gc.after().young())
                + ratio * (double) gc.before().eden());
  }

  private void impute(
      long atLeastBytes, long atMostBytes, Deque<Double> ratios, DoubleUnaryOperator model) {
    if (!ratios.isEmpty()) {
      long expectedBytes =
          Math.round(model.applyAsDouble(Medians.of(ratios.stream().mapToDouble(ratio -> ratio))));
      promotion.add(atLeastBytes, Math.max(0, Math.min(expectedBytes, atMostBytes) - atLeastBytes));
      return;
    }
    promotion.add(atLeastBytes, 0);
    if (atMostBytes - atLeastBytes > CLOSE_BYTES) {
      promotion.loseTrack();
    }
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
