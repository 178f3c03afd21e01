package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.pilotlight.api.Pilotlight;
import dev.pilotlight.api.ThreadCensus;
import dev.pilotlight.crowd.Crowd;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/** The scenarios with virtual threads, by name. */
public final class VirtualThreadWork {
  private static final Object MONITOR = new Object();
  private static volatile boolean churning = true;

  private VirtualThreadWork() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "parked" -> {
        Crowd.gather(Integer.parseInt(arguments[1]));
        Work.truth("parked", System.currentTimeMillis());
        System.in.read();
      }
      case "sleep" -> sleep();
      case "census" -> census();
      default -> contend();
    }
  }

  private static void sleep() throws Exception {
    Thread.sleep(1_500);
    ExecutorService executor = Crowd.executor();
    for (int i = 0; i < 10_000; i++) {
      (i % 2 == 0 ? executor : Crowd.root()).execute(Work.unchecked(VirtualThreadWork::nap));
    }
    Thread.sleep(6_000);
  }

  private static void nap() throws InterruptedException {
    Thread.sleep(5_000);
  }

  private static void census() throws Exception {
    Crowd.gather(100_000);
    Work.start("scope-owner", () -> inScope(2));
    Thread.sleep(300);
    ThreadCensus all = Pilotlight.census();
    Work.truth("complete", all.isComplete());
    Work.truth("inScopes", count(all, "inScope"));
    Work.truth(
        "largest",
        all.groups().get(0).count()
            + " "
            + all.groups().get(0).frames().stream()
                .anyMatch(frame -> frame.getMethodName().equals("awaitDatabase")));
    Work.truth("crowd", count(all, "park"));
    // By now the fast path is on, if it was not for the first.
    Thread.sleep(500);
    ThreadCensus again = Pilotlight.census();
    Work.truth(
        "groups",
        Crowd.SHARES.keySet().stream().sorted().map(method -> count(again, method)).toList());
    Work.truth("text", all.toString().length());
    Work.truth(
        "filtered",
        Pilotlight.census(thread -> thread.getName().equals("main"), Duration.ofSeconds(30))
            .threadCount());

    long start = System.nanoTime();
    Work.truth(
        "stuck",
        Pilotlight.census(
                thread -> {
                  Work.unchecked(VirtualThreadWork::nap).run();
                  return true;
                },
                Duration.ofMillis(200))
            .isComplete());
    Work.truth("stuckMillis", (System.nanoTime() - start) / 1e6);

    for (Executor starter : List.of(Crowd.root(), Crowd.executor())) {
      Work.start(
          "churn",
          () -> {
            while (churning) {
              starter.execute(() -> {});
            }
          });
    }
    Thread.sleep(300);
    start = System.nanoTime();
    ThreadCensus during = Pilotlight.census(thread -> true, Duration.ofSeconds(6));
    Work.truth("churnMillis", (System.nanoTime() - start) / 1e6);
    churning = false;
    Work.truth(
        "crowdInChurn",
        Crowd.SHARES.keySet().stream().mapToLong(method -> count(during, method)).sum());
  }

  /**
   * One thread with three forks, each with three of its own: 13 threads that only their owners
   * list.
   */
  private static void inScope(int levels) throws Exception {
    if (levels > 0) {
      Class<?> type = Class.forName("java.util.concurrent.StructuredTaskScope");
      Object scope =
          type.isInterface()
              ? type.getMethod("open").invoke(null)
              : type.getConstructor().newInstance();
      for (int i = 0; i < 3; i++) {
        type.getMethod("fork", Callable.class)
            .invoke(scope, Executors.callable(Work.unchecked(() -> inScope(levels - 1))));
      }
    }
    Thread.sleep(600_000);
  }

  private static long count(ThreadCensus census, String method) {
    return census.groups().stream()
        .filter(
            group ->
                group.frames().stream()
                    .anyMatch(
                        frame ->
                            frame.getClassName().startsWith("dev.")
                                && frame.getMethodName().equals(method)))
        .mapToLong(ThreadCensus.Group::count)
        .sum();
  }

  /** Waits for a monitor, and computes deep in a stack that has just been on the heap. */
  private static void contend() throws Exception {
    LongAdder waited = new LongAdder();
    ExecutorService executor = Crowd.executor();
    for (int i = 0; i < 8; i++) {
      executor.execute(
          Work.unchecked(
              () -> {
                for (int round = 0; round < 40; round++) {
                  long start = System.nanoTime();
                  synchronized (MONITOR) {
                    waited.add(System.nanoTime() - start);
                    Thread.sleep(2);
                  }
                  dive(100);
                }
              }));
    }
    executor.shutdown();
    executor.awaitTermination(1, MINUTES);
    Work.truth("waited", waited);
  }

  private static void dive(int depth) throws InterruptedException {
    if (depth > 0) {
      dive(depth - 1);
    } else {
      Thread.sleep(1);
      Work.spin(5_000_000);
    }
  }
}
