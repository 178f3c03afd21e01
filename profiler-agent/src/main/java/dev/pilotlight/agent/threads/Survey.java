package dev.pilotlight.agent.threads;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Counts threads by place, in rounds. After each round it has seen the same fraction of every set,
 * so it can stop after any of them and scale up. The sets are hash sets of threads, whose hashes
 * are random: any run of neighbours is a uniform sample. One thread runs it; any may read the
 * result.
 */
final class Survey {
  private static final int THREADS_PER_ROUND = 256;
  private static final int MAX_ROUNDS = 512;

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

    /** Sets that can be found only through this thread. */
    List<Set<Thread>> ownedBy(Thread thread);
  }

  /** A position in a set, whose size may change under it. */
  private static final class Cursor {
    final Collection<Thread> set;
    final Iterator<Thread> rest;

    /** Starts at a random fraction, so that small sets are rounded fairly. */
    double owed = ThreadLocalRandom.current().nextDouble();

    Cursor(Collection<Thread> set) {
      this.set = set;
      this.rest = set.iterator();
    }
  }

  private final Observer observer;
  private final int maxThreads;
  private final long deadlineNanos;
  private final Map<Place, Count> round = new HashMap<>();
  private boolean sampledScopes;

  // Guarded by this.
  private final Map<Place, Count> counted = new HashMap<>();
  private double fraction;
  private boolean complete;

  Survey(Observer observer, int maxThreads, long deadlineNanos) {
    this.observer = observer;
    this.maxThreads = maxThreads;
    this.deadlineNanos = deadlineNanos;
  }

  void run(List<? extends Collection<Thread>> sets) {
    List<Cursor> cursors = sets.stream().map(Cursor::new).toList();
    long total = sets.stream().mapToLong(Collection::size).sum();
    double goal = total <= maxThreads ? 1 : (double) maxThreads / (double) total;
    // Each round also costs a step for each set.
    int rounds =
        (int)
            Math.max(
                1,
                Math.min(
                    MAX_ROUNDS,
                    Math.min(total, maxThreads) / Math.max(THREADS_PER_ROUND, sets.size() / 16)));
    for (int number = 1; number <= rounds; number++) {
      boolean exhaust = goal == 1 && number == rounds;
      for (Cursor cursor : cursors) {
        cursor.owed += goal / rounds * cursor.set.size();
        while ((exhaust || cursor.owed >= 1) && cursor.rest.hasNext()) {
          cursor.owed -= 1;
          if (!visit(cursor.rest.next(), 1)) {
            return;
          }
        }
      }
      commit(goal * number / rounds, exhaust && !sampledScopes);
    }
  }

  /** Returns false when time is up. */
  private boolean visit(Thread thread, double weight) {
    if (System.nanoTime() - deadlineNanos > 0) {
      return false;
    }
    Place place = observer.placeOf(thread);
    if (place != null) {
      round.merge(place, new Count(weight, thread.getName()), Count::plus);
    }
    for (Set<Thread> scope : observer.ownedBy(thread)) {
      double scale = Math.max(1, (double) scope.size() / maxThreads);
      sampledScopes |= scale > 1;
      Iterator<Thread> members = scope.iterator();
      for (int taken = 0; taken < maxThreads && members.hasNext(); taken++) {
        if (!visit(members.next(), weight * scale)) {
          return false;
        }
      }
    }
    return true;
  }

  private synchronized void commit(double fractionSeen, boolean sawAll) {
    round.forEach((place, count) -> counted.merge(place, count, Count::plus));
    round.clear();
    fraction = fractionSeen;
    complete = sawAll;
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
