package dev.pilotlight.agent.output;

import dev.pilotlight.agent.gc.Pauses;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.exporter.metrics.MetricRequest;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The stable {@code jvm.*} metrics of the semantic conventions. Owned by the window thread. */
public final class JvmMetrics implements MetricSet {
  private final Host host;
  private final Pauses pauses;
  private long previousNanos;
  private long previousCpuNanos;

  public JvmMetrics(Host host, Pauses pauses) {
    this.host = host;
    this.pauses = pauses;
    previousNanos = host.clock().nanos();
    previousCpuNanos = host.counters().cpuNanos();
  }

  @Override
  public void addTo(MetricRequest out) {
    pauses
        .secondsByNameAndAction()
        .forEach(
            (key, seconds) ->
                out.histogram(
                    "jvm.gc.duration",
                    "s",
                    seconds,
                    "jvm.gc.name",
                    key.getKey(),
                    "jvm.gc.action",
                    key.getValue()));
    out.seconds("jvm.cpu.time", host.counters().cpuNanos());
    int processors = Runtime.getRuntime().availableProcessors();
    out.level("jvm.cpu.count", "{cpu}", processors);
    out.gauge("jvm.cpu.recent_utilization", "1", recentUtilization(processors));
    addThreads(out);
    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    out.counter("jvm.class.loaded", "{class}", classes.getTotalLoadedClassCount());
    out.counter("jvm.class.unloaded", "{class}", classes.getUnloadedClassCount());
    out.level("jvm.class.count", "{class}", classes.getLoadedClassCount());
    // Last, since the JVM throws when a pool's figures contradict each other for a moment.
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      addMemory(out, pool);
    }
  }

  private static void addMemory(MetricRequest out, MemoryPoolMXBean pool) {
    Object[] attributes = {
      "jvm.memory.pool.name",
      pool.getName(),
      "jvm.memory.type",
      pool.getType().name().toLowerCase(Locale.ROOT)
    };
    MemoryUsage now = pool.getUsage();
    if (now != null) {
      out.level("jvm.memory.used", "By", now.getUsed(), attributes);
      out.level("jvm.memory.committed", "By", now.getCommitted(), attributes);
      if (now.getMax() >= 0) {
        out.level("jvm.memory.limit", "By", now.getMax(), attributes);
      }
    }
    MemoryUsage collected = pool.getCollectionUsage();
    if (collected != null) {
      out.level("jvm.memory.used_after_last_gc", "By", collected.getUsed(), attributes);
    }
  }

  /**
   * The JDK's own figure restarts whenever anyone reads it, so reading it would change the
   * application's.
   */
  private double recentUtilization(int processors) {
    long nanos = host.clock().nanos();
    long cpuNanos = host.counters().cpuNanos();
    double share =
        (double) (cpuNanos - previousCpuNanos) / (double) (nanos - previousNanos) / processors;
    previousNanos = nanos;
    previousCpuNanos = cpuNanos;
    return Math.min(1, share);
  }

  private void addThreads(MetricRequest out) {
    List<Thread> threads = host.threads().allPlatformThreads();
    for (boolean daemon : new boolean[] {false, true}) {
      Map<Thread.State, int[]> counts = new EnumMap<>(Thread.State.class);
      for (Thread thread : threads) {
        if (thread.isDaemon() == daemon) {
          counts.computeIfAbsent(thread.getState(), state -> new int[1])[0]++;
        }
      }
      counts.forEach(
          (state, count) ->
              out.level(
                  "jvm.thread.count",
                  "{thread}",
                  count[0],
                  "jvm.thread.daemon",
                  daemon,
                  "jvm.thread.state",
                  state.name().toLowerCase(Locale.ROOT)));
    }
  }
}
