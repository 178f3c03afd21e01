package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.api.LabelScope;
import dev.pilotlight.api.Pilotlight;
import dev.pilotlight.api.Probe;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Records on probes that were made before the agent was up. */
public final class Probing implements Runnable {
  private static final Probe BYTES = Pilotlight.probe("written", "bytes");
  private static final Probe OVERFLOWS = Pilotlight.probe("extra0", "count");
  private static int overflowsSeen;
  private static final int THREADS = 8;
  private static final int SECONDS_OF_LOAD = 8;
  private static final int CALLS_PER_TICK = 10_000_000 / THREADS / 100;

  /** Runs itself in a child-first loader, which has its own copy of the API. */
  public static void main(String[] arguments) throws Exception {
    BYTES.record(0);
    URL[] classPath = {
      Probing.class.getProtectionDomain().getCodeSource().getLocation(),
      Probe.class.getProtectionDomain().getCodeSource().getLocation()
    };
    Runnable inWebApp =
        (Runnable)
            new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())
                .loadClass(Probing.class.getName())
                .getConstructor()
                .newInstance();
    System.in.read();
    inWebApp.run();
    OVERFLOWS.record(1);
    for (int i = 0; i < 40; i++) {
      Pilotlight.probe("extra" + i, "count").record(1);
    }

    for (int i = 0; i < 5; i++) {
      overflow();
    }
    Thread.sleep(2_500);

    LongAdder small = new LongAdder();
    LongAdder large = new LongAdder();
    long start = System.nanoTime();
    List<Thread> threads =
        IntStream.range(0, THREADS)
            .mapToObj(
                i ->
                    Work.start(
                        "writer-" + i,
                        () -> {
                          for (int tick = 1; tick <= 100 * SECONDS_OF_LOAD; tick++) {
                            small.add(smallWrites());
                            large.add(largeWrite());
                            NANOSECONDS.sleep(
                                start + MILLISECONDS.toNanos(10L * tick) - System.nanoTime());
                          }
                        }))
            .toList();
    Thread.sleep(2_000);
    long heapEarly = heapAfterGc();
    for (Thread thread : threads) {
      thread.join();
    }
    Work.truth(
        "callsPerSecond",
        (double) THREADS
            * CALLS_PER_TICK
            * 100
            * SECONDS_OF_LOAD
            / ((System.nanoTime() - start) / 1e9));
    Work.truth("heapGrowth", heapAfterGc() - heapEarly);
    Work.truth("small", small);
    Work.truth("large", large);
    Thread.sleep(1_100);
  }

  @Override
  public void run() {
    try (LabelScope scope = Pilotlight.label("tenant", "acme")) {
      BYTES.record(7);
    }
  }

  /**
   * Records with less and less stack to spare, so that the overflow strikes at each step in turn.
   */
  @SuppressWarnings("InfiniteRecursion")
  private static void overflow() {
    try {
      overflow();
    } catch (StackOverflowError e) {
      OVERFLOWS.record(1);
      if (++overflowsSeen % 200 != 0) {
        throw e;
      }
    }
  }

  private static long smallWrites() {
    long total = 0;
    for (int i = 0; i < CALLS_PER_TICK; i++) {
      BYTES.record(1 + i % 100);
      total += 1 + i % 100;
    }
    return total;
  }

  private static long largeWrite() {
    BYTES.record(100_000);
    return 100_000;
  }

  public static long heapAfterGc() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
