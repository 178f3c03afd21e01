package dev.pilotlight.workloads;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** What the workloads share. Each prints its truth as {@code name=value} lines. */
public final class Work {
  public static volatile Object sink;
  public static volatile long number;

  /** A task that may be interrupted. */
  public interface Task {
    void run() throws Exception;
  }

  private Work() {}

  public static void truth(String name, Object value) {
    System.out.println(name + "=" + value);
  }

  public static Runnable unchecked(Task task) {
    return () -> {
      try {
        task.run();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    };
  }

  public static Thread start(String name, Task task) {
    Thread thread = new Thread(unchecked(task), name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Computes until the calling thread has used so much CPU time, and returns what it used. */
  public static long burnCpu(long nanos) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long start = threads.getCurrentThreadCpuTime();
    while (threads.getCurrentThreadCpuTime() - start < nanos) {
      compute(20_000);
    }
    return threads.getCurrentThreadCpuTime() - start;
  }

  /** Computes until so much time has passed. */
  public static void spin(long nanos) {
    for (long end = System.nanoTime() + nanos; System.nanoTime() - end < 0; ) {
      compute(500);
    }
  }

  private static void compute(int steps) {
    long value = number;
    for (int i = 0; i < steps; i++) {
      value = value * 31 + (value >>> 7) + i;
    }
    number = value;
  }

  public static long allocatedBytes() {
    return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getCurrentThreadAllocatedBytes();
  }

  public static long processCpuNanos() {
    return ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getProcessCpuTime();
  }
}
