package dev.pilotlight.agent.jvm;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;

/** The counters, from the JVM's MXBeans. */
final class ManagementCounters implements ProcessCounters {
  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final com.sun.management.OperatingSystemMXBean system =
      (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

  /** The first updates of JDK 17 lack the method. */
  private final Optional<Method> totalAllocated =
      Stream.of(com.sun.management.ThreadMXBean.class.getMethods())
          .filter(method -> method.getName().equals("getTotalThreadAllocatedBytes"))
          .findFirst();

  @Override
  public long allocatedBytes() {
    try {
      return totalAllocated.isEmpty() ? -1 : (Long) totalAllocated.get().invoke(threads);
    } catch (ReflectiveOperationException e) {
      return -1;
    }
  }

  @Override
  public long cpuNanos() {
    return system.getProcessCpuTime();
  }

  @Override
  public long cpuNanos(Thread thread) {
    return threads.getThreadCpuTime(thread.getId());
  }
}
