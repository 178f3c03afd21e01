package dev.pilotlight.agent.jvm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jctools.queues.atomic.MpscAtomicArrayQueue;

/**
 * A bounded queue from application threads to one of ours, at neither end of which anyone waits.
 *
 * <p>A producer first claims a slot and then fills it. One whose stack overflows in between leaves
 * a hole, at which a plain queue's consumer would spin for ever. This one moves on to a new queue.
 */
public final class Handoff<T> {
  private static final long HOLE_AFTER_NANOS = MILLISECONDS.toNanos(500);

  private final LongAdder refusals = new LongAdder();
  private final int capacity;
  private volatile MpscAtomicArrayQueue<T> queue;

  // Owned by the consumer.
  private long stuckIndex = -1;
  private long stuckNanos;

  public Handoff(int capacity) {
    this.capacity = capacity;
    this.queue = new MpscAtomicArrayQueue<>(capacity);
  }

  /** Returns false if there is no room. */
  public boolean offer(T element) {
    boolean queued = queue.offer(element);
    if (!queued) {
      refusals.increment();
    }
    return queued;
  }

  /** How often there was no room, since the last call. */
  public long takeRefusals() {
    return refusals.sumThenReset();
  }

  /** Hands over what is there now, and returns how many that was. */
  public int drain(Consumer<T> action) {
    MpscAtomicArrayQueue<T> current = queue;
    int drained = current.drain(action::accept, current.size());
    if (current.isEmpty() || current.relaxedPeek() != null) {
      return drained;
    }
    if (current.currentConsumerIndex() != stuckIndex) {
      stuckIndex = current.currentConsumerIndex();
      stuckNanos = System.nanoTime();
    } else if (System.nanoTime() - stuckNanos > HOLE_AFTER_NANOS) {
      queue = new MpscAtomicArrayQueue<>(capacity);
      stuckIndex = -1;
      for (T behindTheHole : current) {
        action.accept(behindTheHole);
        drained++;
      }
    }
    return drained;
  }
}
