package dev.pilotlight.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.benchmarks.workloads.Workload;
import dev.pilotlight.harness.OrdersLoad;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToDoubleFunction;

/**
 * One JVM for each profiler, all alive at once and doing the same work. They take their steps and
 * their requests in turn, so that whatever else slows the machine slows all of them alike.
 */
final class Round implements AutoCloseable {
  private static final int REQUESTS_PER_SECOND = 40;

  /** One contestant, before and after the measured seconds. */
  record Result(
      Contestant.Usage before,
      Contestant.Usage after,
      int seconds,
      Readings latency,
      Map<String, Double> gauges) {
    double perSecond(ToDoubleFunction<Contestant.Usage> total) {
      return (total.applyAsDouble(after) - total.applyAsDouble(before)) / seconds;
    }
  }

  private final List<Contestant> contestants = new ArrayList<>();
  private final List<String> services = new ArrayList<>();
  private final int requestsPerSecond;
  private int requests;

  private Round(int load) {
    requestsPerSecond = load * REQUESTS_PER_SECOND;
  }

  static Map<Profiler, Result> run(
      int jdk, Workload workload, List<Profiler> profilers, int seconds, int load)
      throws IOException, InterruptedException {
    try (Round round = new Round(load)) {
      List<Profiler> order = new ArrayList<>(profilers);
      Collections.shuffle(order);
      long dueNanos = System.nanoTime() + SECONDS.toNanos(order.size());
      for (Profiler profiler : order) {
        round.contestants.add(
            new Contestant(jdk, profiler, workload, dueNanos, Contestant.STEP_NANOS / load));
        dueNanos += Contestant.STEP_NANOS / load / order.size();
      }
      if (workload == Workload.SERVICE) {
        round.contestants.forEach(contestant -> round.services.add(contestant.child.text("port")));
      }
      return round.measure(seconds);
    }
  }

  private Map<Profiler, Result> measure(int seconds) throws IOException, InterruptedException {
    work(seconds, false);
    List<Contestant.Usage> before = usages();
    double skipped = 0;
    for (int waits = 0; skippedSteps(before) > skipped && waits < 30; waits++) {
      skipped = skippedSteps(before);
      work(20, false);
      before = usages();
    }
    work(seconds, true);
    List<Contestant.Usage> after = usages();
    if (skippedSteps(after) > skippedSteps(before)) {
      throw new IllegalStateException("this machine cannot keep up: name fewer profilers");
    }
    Map<Profiler, Result> results = new EnumMap<>(Profiler.class);
    for (int i = 0; i < contestants.size(); i++) {
      Contestant contestant = contestants.get(i);
      results.put(
          contestant.profiler,
          new Result(
              before.get(i), after.get(i), seconds, contestant.latency, contestant.sink.gauges()));
    }
    return results;
  }

  private static double skippedSteps(List<Contestant.Usage> usages) {
    return usages.stream().mapToDouble(Contestant.Usage::skippedSteps).sum();
  }

  private List<Contestant.Usage> usages() throws IOException {
    List<Contestant.Usage> usages = new ArrayList<>();
    for (Contestant contestant : contestants) {
      usages.add(contestant.usage());
    }
    return usages;
  }

  private void work(int seconds, boolean measured) throws IOException {
    long startNanos = System.nanoTime();
    long turnNanos = SECONDS.toNanos(1) / requestsPerSecond / contestants.size();
    for (int turn = 0; turn < seconds * requestsPerSecond * contestants.size(); turn++) {
      Contestant contestant = contestants.get(turn % contestants.size());
      boolean looks = measured && turn % (requestsPerSecond * contestants.size() + 1) == 0;
      if (looks || !services.isEmpty()) {
        LockSupport.parkNanos(startNanos + turn * turnNanos - System.nanoTime());
      }
      if (looks) {
        contestants.forEach(each -> each.threads.noteAgentThreads());
      }
      if (!services.isEmpty()) {
        long sentNanos = System.nanoTime();
        OrdersLoad.request(
            services.get(turn % contestants.size()), requests++ / contestants.size());
        if (measured) {
          // A stall would also have held up the requests that were due during it.
          for (long nanos = System.nanoTime() - sentNanos;
              nanos > 0;
              nanos -= turnNanos * contestants.size()) {
            contestant.latency.add(nanos / 1e3);
          }
        } else if (sentNanos - startNanos > SECONDS.toNanos(seconds)) {
          return; // Cold services are slower than the rate.
        }
      }
    }
    LockSupport.parkNanos(startNanos + SECONDS.toNanos(seconds) - System.nanoTime());
  }

  @Override
  public void close() throws IOException {
    for (Contestant contestant : contestants) {
      contestant.close();
    }
  }
}
