package dev.pilotlight.agent.jvm;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.exporter.log.Log;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Our own threads, which all descend from the entry class's and share its group. Thread-safe. */
public final class AgentThreads {
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();
  private final Map<Thread, Long> lastCpuNanos = new HashMap<>();
  private long cpuNanos;

  public Thread create(String job, Runnable work) {
    Thread thread = new Thread(group, work, "pilotlight-" + job, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(AgentThreads.class.getClassLoader());
    return thread;
  }

  /** Starts a thread that repeats {@code step} for ever, whatever it throws. */
  public Thread repeat(String job, Runnable step) {
    Thread thread =
        create(
            job,
            () -> {
              while (true) {
                try {
                  Thread.interrupted(); // A stray interrupt would turn every wait into a spin.
                  step.run();
                } catch (RuntimeException | Error e) {
                  Log.fault(job, e);
                  LockSupport.parkNanos(SECONDS.toNanos(1));
                }
              }
            });
    thread.start();
    return thread;
  }

  public boolean contains(Thread thread) {
    return thread.getThreadGroup() == group;
  }

  public List<Thread> living() {
    Thread[] threads = new Thread[group.activeCount() + 8];
    return Arrays.asList(threads).subList(0, group.enumerate(threads));
  }

  /** The CPU time of our threads. That of a thread that has ended is as it was last seen. */
  public synchronized long cpuNanos(ProcessCounters counters) {
    List<Thread> living = living();
    lastCpuNanos.keySet().retainAll(living);
    for (Thread thread : living) {
      long last = lastCpuNanos.getOrDefault(thread, 0L);
      long now = Math.max(last, counters.cpuNanos(thread));
      lastCpuNanos.put(thread, now);
      cpuNanos += now - last;
    }
    return cpuNanos;
  }
}
