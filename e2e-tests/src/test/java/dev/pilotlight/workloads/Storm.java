package dev.pilotlight.workloads;

import dev.pilotlight.api.LabelScope;
import dev.pilotlight.api.Pilotlight;
import dev.pilotlight.api.Probe;
import java.lang.management.ManagementFactory;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Class unloading, thread churn, lock contention, 3,000-frame stacks and 131,072 distinct stacks,
 * at a steady pace.
 */
public final class Storm {
  private static final Object MONITOR = new Object();
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final Probe PATHS = Pilotlight.probe("paths", "count");

  private Storm() {}

  @SuppressWarnings("unchecked")
  public static void main(String[] arguments) throws Exception {
    byte[] plugin = Plugin.class.getResourceAsStream("Plugin.class").readAllBytes();
    for (int round = 0; System.in.available() == 0; round++) {
      Consumer<Runnable> loaded =
          (Consumer<Runnable>)
              new ClassLoader(null) {
                final Class<?> defined = defineClass(null, plugin, 0, plugin.length);
              }.defined.getConstructor().newInstance();
      Thread rival = Work.start("job-" + UUID.randomUUID(), () -> loaded.accept(Storm::contend));
      contend();
      rival.join();
      dive(3_000);
      try (LabelScope scope = Pilotlight.label("round", Integer.toString(round))) {
        for (int i = 0; i < 4; i++) {
          branch(ThreadLocalRandom.current().nextInt(1 << 17), 17);
        }
      }
      if (round % 200 == 0) {
        Work.truth("heap", Probing.heapAfterGc());
        Work.truth(
            "metaspace",
            ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace"))
                .findFirst()
                .orElseThrow()
                .getUsage()
                .getUsed());
      }
      Thread.sleep(20);
    }
  }

  private static void contend() {
    synchronized (MONITOR) {
      LockSupport.parkNanos(500_000);
    }
    LOCK.lock();
    try {
      LockSupport.parkNanos(1_500_000);
    } finally {
      LOCK.unlock();
    }
  }

  private static void dive(int depth) {
    if (depth == 0) {
      Work.spin(300_000);
      Work.sink = new byte[32 << 10];
    } else {
      dive(depth - 1);
    }
  }

  private static void branch(int path, int levels) {
    if (levels == 0) {
      Work.sink = new byte[256 << 10];
      PATHS.record(1);
    } else if (path % 2 == 0) {
      branch(path / 2, levels - 1);
    } else {
      branch((path - 1) / 2, levels - 1);
    }
  }
}
