package dev.pilotlight.agent.jvm;

import dev.pilotlight.exporter.log.Log;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Our own threads, which all descend from the entry class's and share its group. Thread-safe. */
public final class AgentThreads {
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();
  private final Map<Thread, Long> lastCpuNanos = new HashMap<>();
  private final Set<Long> recentIds = new HashSet<>();
  private long cpuNanos;

  public Thread create(String job, Runnable work) {
    Thread thread = new Thread(group, work, "pilotlight-" + job, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(AgentThreads.class.getClassLoader());
    return thread;
  }

  /** Starts a thread that repeats a job for ever, whatever it throws. */
  public void repeat(String name, Job job) {
    create(
            name,
            () -> {
              while (true) {
                attempt(name, job);
              }
            })
        .start();
  }

  private static void attempt(String name, Job job) {
    try {
      Thread.interrupted(); // A stray interrupt would turn every wait into a spin.
      job.step();
    } catch (InterruptedException e) {
      // Applications interrupt threads that they do not own.
    } catch (Exception | Error e) {
      Log.fault(name, e);
      LockSupport.parkNanos(1_000_000_000L);
    }
  }

  /** Notes the threads that we have now, our libraries' included, for {@link #hasHad}. */
  public synchronized void note() {
    if (recentIds.size() > 1_000) {
      recentIds.clear();
    }
    threadsOf(group).forEach(thread -> recentIds.add(thread.getId()));
  }

  public synchronized boolean hasHad(long threadId) {
    return recentIds.contains(threadId);
  }

  public boolean contains(Thread thread) {
    return thread.getThreadGroup() == group;
  }

  /** The application's and ours. Listing them stops no thread. */
  public List<Thread> allPlatformThreads() {
    return threadsOf(group.getParent());
  }

  public Optional<Thread> named(String name) {
    return allPlatformThreads().stream()
        .filter(thread -> thread.getName().equals(name))
        .findFirst();
  }

  public int platformThreadCount() {
    return group.getParent().activeCount();
  }

  private static List<Thread> threadsOf(ThreadGroup group) {
    Thread[] threads = new Thread[group.activeCount() + 32];
    return Arrays.asList(threads).subList(0, group.enumerate(threads));
  }

  /** The CPU time of our threads. That of a thread that has ended is as it was last seen. */
  public synchronized long cpuNanos(ProcessCounters counters) {
    List<Thread> living = threadsOf(group);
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
