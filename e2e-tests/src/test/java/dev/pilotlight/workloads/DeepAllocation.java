package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.management.ManagementFactory;

/** Allocates little from deep in a stack, so that dense samples are most of its CPU time. */
public final class DeepAllocation {
  private DeepAllocation() {}

  public static void main(String[] arguments) throws InterruptedException {
    long startCpuNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    long startNanos = System.nanoTime();
    while (System.nanoTime() - startNanos < SECONDS.toNanos(Long.parseLong(arguments[0]))) {
      allocate(450);
      Thread.sleep(20);
    }
    long cpuNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - startCpuNanos;
    Work.truth("cores", (double) cpuNanos / (double) (System.nanoTime() - startNanos));
  }

  private static void allocate(int depth) {
    if (depth > 0) {
      allocate(depth - 1);
      return;
    }
    for (int i = 0; i < 500; i++) {
      Work.sink = new byte[1 << 10];
    }
  }
}
