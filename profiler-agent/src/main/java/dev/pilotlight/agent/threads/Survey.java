package dev.pilotlight.agent.threads;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Counts threads by place, in rounds. Each thread draws a lot, and each round passes over all of
 * them and looks at a further range of lots, so it can stop after any round and scale up. Passing a
 * thread costs a hundredth of taking its stack. One thread runs it; any may read the result.
 */
final class Survey {

  /** How many threads stand at a place, and the name of one. */
  record Count(double threads, String exampleName) {
    Count plus(Count other) {
      return new Count(threads + other.threads, exampleName);
    }
  }

  /** How a survey looks at a thread. */
  interface Observer {
    /** Null leaves the thread out. */
    @Nullable Place placeOf(Thread thread);
  }

  private final Observer observer;
  private final int threadsInFirstRound;
  private final int maxThreads;
  private final long deadlineNanos;
  private final Map<Place, Count> round = new HashMap<>();
  private final long seed = ThreadLocalRandom.current().nextLong();

  // Guarded by this.
  private final Map<Place, Count> counted = new HashMap<>();
  private double fraction;
  private boolean complete;

  Survey(Observer observer, int threadsInFirstRound, int maxThreads, long deadlineNanos) {
    this.threadsInFirstRound = threadsInFirstRound;
    this.observer = observer;
    this.maxThreads = maxThreads;
    this.deadlineNanos = deadlineNanos;
  }

  void run(List<? extends Collection<Thread>> sets) {
    long total = sets.stream().mapToLong(Collection::size).sum();
    double goal = total <= maxThreads ? 1 : (double) maxThreads / (double) total;
    double from = 0;
    double to = Math.min(goal, threadsInFirstRound / (total + 1.0));
    while (from < goal && runRound(sets, from, to)) {
      from = to;
      to = Math.min(goal, 2 * to);
    }
  }

  /** Returns false when time is up. */
  private boolean runRound(List<? extends Collection<Thread>> sets, double from, double to) {
    long passed = 0;
    long drawn = 0;
    for (Collection<Thread> set : sets) {
      for (Thread thread : set) {
        double lot = lotOf(thread);
        passed++;
        if (lot >= from && lot < to) {
          drawn++;
          if (!visit(thread)) {
            return false;
          }
        }
      }
    }
    // The share that was really drawn gives a steadier total than the share that was meant.
    commit(drawn == 0 ? to - from : (double) drawn / (double) passed, to == 1);
    return true;
  }

  /** Uniform in [0, 1). The sets' own order would not do: it follows the order of creation. */
  private double lotOf(Thread thread) {
    return new SplittableRandom(seed + thread.getId()).nextDouble();
  }

  /** Returns false when time is up. */
  private boolean visit(Thread thread) {
    if (System.nanoTime() - deadlineNanos > 0) {
      return false;
    }
    Place place = observer.placeOf(thread);
    if (place != null) {
      round.merge(place, new Count(1, thread.getName()), Count::plus);
    }
    return true;
  }

  private synchronized void commit(double fractionSeen, boolean last) {
    round.forEach((place, count) -> counted.merge(place, count, Count::plus));
    round.clear();
    fraction = last ? 1 : fraction + fractionSeen;
    complete = last;
  }

  /** Adds the estimates from the finished rounds, and returns whether they are exact. */
  synchronized boolean addTo(Map<Place, Count> estimates) {
    counted.forEach(
        (place, count) ->
            estimates.merge(
                place, new Count(count.threads() / fraction, count.exampleName()), Count::plus));
    return complete;
  }

  synchronized boolean hasEstimates() {
    return fraction > 0 || maxThreads == 0;
  }
}
