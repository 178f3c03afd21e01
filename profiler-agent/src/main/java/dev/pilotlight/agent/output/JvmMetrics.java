package dev.pilotlight.agent.output;

import dev.pilotlight.agent.jvm.Host;
import io.opentelemetry.api.common.Attributes;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The stable {@code jvm.*} metrics of the semantic conventions. Owned by the window thread. */
public final class JvmMetrics implements MetricSet {
  private final Host host;
  private long previousNanos;
  private long previousCpuNanos;

  public JvmMetrics(Host host) {
    this.host = host;
    previousNanos = host.clock().nanos();
    previousCpuNanos = host.counters().cpuNanos();
  }

  @Override
  public void declare(Instruments instruments) {
    memory(instruments, "used", MemoryPoolMXBean::getUsage, MemoryUsage::getUsed);
    memory(instruments, "committed", MemoryPoolMXBean::getUsage, MemoryUsage::getCommitted);
    memory(instruments, "limit", MemoryPoolMXBean::getUsage, MemoryUsage::getMax);
    memory(
        instruments,
        "used_after_last_gc",
        MemoryPoolMXBean::getCollectionUsage,
        MemoryUsage::getUsed);

    instruments.seconds("jvm.cpu.time", out -> out.record(host.counters().cpuNanos() / 1e9));
    instruments.level(
        "jvm.cpu.count", "{cpu}", out -> out.record(Runtime.getRuntime().availableProcessors()));
    instruments.gauge("jvm.cpu.recent_utilization", "1", out -> out.record(recentUtilization()));
    instruments.level(
        "jvm.thread.count",
        "{thread}",
        out -> threadCounts().forEach((attributes, count) -> out.record(count, attributes)));

    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    instruments.counter(
        "jvm.class.loaded", "{class}", out -> out.record(classes.getTotalLoadedClassCount()));
    instruments.counter(
        "jvm.class.unloaded", "{class}", out -> out.record(classes.getUnloadedClassCount()));
    instruments.level(
        "jvm.class.count", "{class}", out -> out.record(classes.getLoadedClassCount()));
  }

  private static void memory(
      Instruments instruments,
      String name,
      Function<MemoryPoolMXBean, @Nullable MemoryUsage> usageOf,
      ToLongFunction<MemoryUsage> bytesOf) {
    Map<MemoryPoolMXBean, Attributes> pools = new LinkedHashMap<>();
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      pools.put(
          pool,
          Attributes.builder()
              .put("jvm.memory.pool.name", pool.getName())
              .put("jvm.memory.type", pool.getType().name().toLowerCase(Locale.ROOT))
              .build());
    }
    instruments.level(
        "jvm.memory." + name,
        "By",
        out ->
            pools.forEach(
                (pool, attributes) -> {
                  MemoryUsage usage = usageOf.apply(pool);
                  if (usage != null && bytesOf.applyAsLong(usage) >= 0) {
                    out.record(bytesOf.applyAsLong(usage), attributes);
                  }
                }));
  }

  /**
   * The JDK's own figure restarts whenever anyone reads it, so reading it would change the
   * application's.
   */
  private double recentUtilization() {
    long nanos = host.clock().nanos();
    long cpuNanos = host.counters().cpuNanos();
    double share =
        (double) (cpuNanos - previousCpuNanos)
            / (double) (nanos - previousNanos)
            / Runtime.getRuntime().availableProcessors();
    previousNanos = nanos;
    previousCpuNanos = cpuNanos;
    return Math.min(1, share);
  }

  private Map<Attributes, Long> threadCounts() {
    Map<Attributes, Long> counts = new HashMap<>();
    host.threads().allPlatformThreads().stream()
        .collect(
            Collectors.groupingBy(
                thread -> Map.entry(thread.isDaemon(), thread.getState()), Collectors.counting()))
        .forEach(
            (group, count) ->
                counts.put(
                    Attributes.builder()
                        .put("jvm.thread.daemon", group.getKey())
                        .put("jvm.thread.state", group.getValue().name().toLowerCase(Locale.ROOT))
                        .build(),
                    count));
    return counts;
  }
}
