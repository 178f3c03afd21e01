package dev.pilotlight.workloads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * Two methods that compute, three to one, beside a pool of threads that sleep, and a deep stack.
 */
public final class CpuAndSleep {
  private CpuAndSleep() {}

  public static void main(String[] arguments) throws Exception {
    LongAdder sleptNanos = new LongAdder();
    List<Thread> sleepers = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      sleepers.add(Work.start("napper-" + i, () -> sleptNanos.add(nap())));
    }
    long heavyNanos = 0;
    long lightNanos = 0;
    for (int round = 0; round < 4; round++) {
      heavyNanos += heavy();
      lightNanos += light();
    }
    dive(3_000);
    for (Thread sleeper : sleepers) {
      sleeper.join();
    }
    Work.truth("heavy", heavyNanos);
    Work.truth("light", lightNanos);
    Work.truth("nap", sleptNanos);
  }

  private static long heavy() {
    return Work.burnCpu(750_000_000);
  }

  private static long light() {
    return Work.burnCpu(250_000_000);
  }

  private static long nap() throws InterruptedException {
    long start = System.nanoTime();
    Thread.sleep(4_000);
    return System.nanoTime() - start;
  }

  private static long dive(int depth) {
    return depth == 0 ? Work.burnCpu(100_000_000) : dive(depth - 1) + 1;
  }
}
