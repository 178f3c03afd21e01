package dev.pilotlight.crowd;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Parked virtual threads in three groups of known shares, half from an executor and half from the
 * root.
 */
public final class Crowd {
  public static final Map<String, Double> SHARES =
      Map.of("awaitDatabase", 0.6, "awaitQueue", 0.3, "awaitTimer", 0.1);

  /** The JVM collects parked threads that nothing can reach, as it would an executor's. */
  private static final List<Executor> KEPT = new ArrayList<>();

  private Crowd() {}

  /** Returns once all are parked. They stay so. */
  public static void gather(int threads) throws ReflectiveOperationException, InterruptedException {
    Executor executor = executor();
    KEPT.add(executor);
    Executor root = root();
    CountDownLatch started = new CountDownLatch(threads);
    for (int i = 0; i < threads; i++) {
      // Group after group, so that neighbours in time are no fair sample.
      long tenth = 10L * i / threads;
      (i % 2 == 0 ? executor : root)
          .execute(
              () -> {
                started.countDown();
                if (tenth < 6) {
                  awaitDatabase();
                } else if (tenth < 9) {
                  awaitQueue();
                } else {
                  awaitTimer();
                }
              });
    }
    started.await();
    Thread.sleep(100);
  }

  /** This module is compiled for JDK 17. */
  public static ExecutorService executor() throws ReflectiveOperationException {
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  /** {@code Thread.startVirtualThread}. */
  public static Executor root() throws ReflectiveOperationException {
    return MethodHandleProxies.asInterfaceInstance(
        Executor.class,
        MethodHandles.lookup()
            .unreflect(Thread.class.getMethod("startVirtualThread", Runnable.class)));
  }

  private static void awaitDatabase() {
    park();
  }

  private static void awaitQueue() {
    park();
  }

  private static void awaitTimer() {
    park();
  }

  private static void park() {
    while (!Thread.interrupted()) {
      LockSupport.park();
    }
  }
}
