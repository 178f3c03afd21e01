package dev.pilotlight.workloads;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** One thread holds a lock for a set time, again and again, and another times its waits for it. */
public final class LockWaits {
  private static final Object MONITOR = new Ledger();
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static volatile int held;
  private static volatile int passed;

  private static final class Ledger {}

  private LockWaits() {}

  public static void main(String[] arguments) throws Exception {
    measure("shortMonitor", 300_000, LockWaits::withMonitor, LockWaits::shortMonitor);
    measure("longMonitor", 50_000_000, LockWaits::withMonitor, LockWaits::longMonitor);
    measure("shortLock", 300_000, LockWaits::withLock, LockWaits::shortLock);
    measure("longLock", 50_000_000, LockWaits::withLock, LockWaits::longLock);
  }

  private static void measure(
      String name, long holdNanos, Consumer<Runnable> locked, Runnable waiter)
      throws InterruptedException {
    int rounds = (int) Math.max(48, 1_000_000_000 / holdNanos);
    held = 0;
    passed = 0;
    Thread holder =
        Work.start(
            "holder",
            () -> {
              for (int i = 1; i <= rounds; i++) {
                int round = i;
                locked.accept(
                    () -> {
                      held = round;
                      LockSupport.parkNanos(
                          holdNanos - 50_000); // Linux wakes a sleeper 50 us late.
                    });
                while (passed < round) {
                  Thread.onSpinWait();
                }
              }
            });
    long waitedNanos = 0;
    for (int round = 1; round <= rounds; round++) {
      while (held < round) {
        Thread.onSpinWait();
      }
      long start = System.nanoTime();
      waiter.run();
      waitedNanos += System.nanoTime() - start;
      passed = round;
    }
    holder.join();
    Work.truth(name, waitedNanos);
    Work.truth(name + ".count", rounds);
  }

  private static void withMonitor(Runnable work) {
    synchronized (MONITOR) {
      work.run();
    }
  }

  private static void withLock(Runnable work) {
    LOCK.lock();
    try {
      work.run();
    } finally {
      LOCK.unlock();
    }
  }

  private static void shortMonitor() {
    withMonitor(() -> {});
  }

  private static void longMonitor() {
    withMonitor(() -> {});
  }

  private static void shortLock() {
    withLock(() -> {});
  }

  private static void longLock() {
    withLock(() -> {});
  }
}
