package dev.pilotlight.agent.jvm;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** The JVM's running totals. Any thread may read them. */
public final class ProcessCounters {
  private final com.sun.management.ThreadMXBean threads =
      (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final com.sun.management.OperatingSystemMXBean system =
      (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
  private final @Nullable Method totalAllocated = findTotalAllocated();

  /** The first updates of JDK 17 lack the method. */
  private static @Nullable Method findTotalAllocated() {
    try {
      return com.sun.management.ThreadMXBean.class.getMethod("getTotalThreadAllocatedBytes");
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  /** Bytes allocated by all threads, living or not, or -1 if the JVM does not count them. */
  public long allocatedBytes() {
    try {
      return totalAllocated == null ? -1 : (Long) totalAllocated.invoke(threads);
    } catch (ReflectiveOperationException e) {
      return -1;
    }
  }

  public long cpuNanos() {
    return system.getProcessCpuTime();
  }

  public int threadCount() {
    return threads.getThreadCount();
  }

  public long[] threadIds() {
    return threads.getAllThreadIds();
  }

  /** Negative if the thread has ended. */
  public long cpuNanos(Thread thread) {
    return threads.getThreadCpuTime(thread.getId());
  }
}
