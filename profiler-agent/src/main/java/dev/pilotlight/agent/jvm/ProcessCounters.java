package dev.pilotlight.agent.jvm;

import java.time.Duration;

/** The JVM's running totals. Any thread may read them. A negative one is not known. */
public interface ProcessCounters {
  /** An image made by {@code jlink} may lack the module, and with it every MXBean. */
  boolean HAS_MANAGEMENT = ModuleLayer.boot().findModule("jdk.management").isPresent();

  static ProcessCounters ofThisJvm() {
    return HAS_MANAGEMENT ? new ManagementCounters() : new ProcessCounters() {};
  }

  /** Bytes allocated by all threads, living or not. */
  default long allocatedBytes() {
    return -1;
  }

  default long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().map(Duration::toNanos).orElse(-1L);
  }

  default long cpuNanos(Thread thread) {
    return -1;
  }
}
