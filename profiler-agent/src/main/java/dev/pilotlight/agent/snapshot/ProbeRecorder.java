package dev.pilotlight.agent.snapshot;

import dev.pilotlight.api.StackSnapshot;
import dev.pilotlight.exporter.model.Kind;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.LongConsumer;

/**
 * One probe. It captures a value below the threshold with a chance in proportion to it, and gives
 * it the threshold as its weight. That is unbiased however the threshold moves, and never misses a
 * large value. Application threads record; the window thread retunes.
 */
final class ProbeRecorder implements LongConsumer {
  /** {@code capture} and {@code accept} here, and {@code Probe.record}. */
  private static final int OWN_FRAMES = 3;

  final Kind kind;

  /** The weight of the captures for which the queue had no room. */
  final DoubleAdder overflow = new DoubleAdder();

  private final Probes probes;
  private final AtomicInteger captures = new AtomicInteger();
  private final DoubleAdder weights = new DoubleAdder();
  private final DoubleAdder calls = new DoubleAdder();
  private volatile double threshold;
  private volatile int allowance = Probes.CAPTURES_PER_SECOND;

  ProbeRecorder(Kind kind, Probes probes, boolean recording) {
    this.kind = kind;
    this.probes = probes;
    this.threshold = recording ? 1 : Double.POSITIVE_INFINITY;
  }

  @Override
  public void accept(long value) {
    double current = threshold;
    if ((double) value >= current
        || ThreadLocalRandom.current().nextDouble() * current < (double) value) {
      capture(value, Math.max((double) value, current));
    }
  }

  private void capture(long value, double weight) {
    try {
      weights.add(weight);
      calls.add(weight / (double) value);
      // A surge cannot wait for the next retuning.
      int excess = captures.incrementAndGet() - allowance;
      if (excess > 0 && excess % (1 + allowance / 16) == 0) {
        threshold = Math.max(2 * threshold, weights.sum() / captures.get());
      }
      if (!probes.offer(this, StackSnapshot.capture(OWN_FRAMES, probes.maxDepth()), weight)) {
        overflow.add(weight);
      }
    } catch (VirtualMachineError outOfStackOrMemory) {
      // The application will meet its own.
    }
  }

  /** An estimate, since the last retuning. */
  double calls() {
    return calls.sum();
  }

  void retune(double budgetPerSecond, double elapsedSeconds) {
    double budget = budgetPerSecond * elapsedSeconds;
    double weight = weights.sumThenReset();
    boolean over = calls.sumThenReset() > budget;
    captures.set(0);
    allowance = (int) (1.5 * budgetPerSecond);
    threshold = over ? Math.max(1, weight / budget) : 1;
  }

  void pause() {
    threshold = Double.POSITIVE_INFINITY;
  }
}
