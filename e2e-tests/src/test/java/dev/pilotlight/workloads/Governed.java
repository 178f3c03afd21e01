package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/** Computes and allocates for so many seconds, beside a thread that sleeps. */
public final class Governed {
  private Governed() {}

  public static void main(String[] arguments) throws Exception {
    long nanos = SECONDS.toNanos(Long.parseLong(arguments[0]));
    Thread sleeper = Work.start("sleeper", () -> nap(nanos));
    long cpuNanos = 0;
    long startBytes = Work.allocatedBytes();
    while (sleeper.isAlive()) {
      cpuNanos += compute();
      allocate();
    }
    Work.truth("cpu", cpuNanos);
    Work.truth("bytes", Work.allocatedBytes() - startBytes);
  }

  private static void nap(long nanos) throws InterruptedException {
    NANOSECONDS.sleep(nanos);
  }

  private static long compute() {
    return Work.burnCpu(30_000_000);
  }

  private static void allocate() {
    for (int i = 0; i < 1_000; i++) {
      Work.sink = new byte[8 << 10];
    }
  }
}
