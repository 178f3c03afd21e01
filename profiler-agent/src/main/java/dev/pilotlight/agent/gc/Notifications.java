package dev.pilotlight.agent.gc;

import com.sun.management.GcInfo;
import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.jvm.Host;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The collectors' notifications. The JVM's one notification thread, which the application's own
 * listeners share, only queues them; the window thread takes them.
 */
final class Notifications {
  private static final long MILLI = 1_000_000;

  /** A tick's worth. Each is at most 8 kB, and no collector that leaves time to work makes more. */
  static final int MAX_WAITING = 1_024;

  private final BlockingQueue<GcReport> queue = new ArrayBlockingQueue<>(MAX_WAITING);
  private final AtomicLong overflows = new AtomicLong();
  private final Subscription subscription;
  private final Set<String> heapPools = new HashSet<>();
  private final Clock clock;

  /**
   * GcInfo counts milliseconds from the end of the JVM's initialisation: that moment, on our clock.
   */
  private long originNanos;

  private long lastError;

  Notifications(Host host) {
    this.clock = host.clock();
    this.subscription = new Subscription(host.internals().instrumentation(), this::enqueue);
    // The uptime counts from an earlier moment, by 15 to 200 ms.
    originNanos =
        ManagementFactory.getRuntimeMXBean().getStartTime() * MILLI
            + MILLI / 2
            - clock.epochOffsetNanos();
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getType() == MemoryType.HEAP) {
        heapPools.add(pool.getName());
      }
    }
  }

  /** The names of the collectors and of the heap's pools, which tell the collectors apart. */
  String names() {
    return subscription.beans.stream().map(GarbageCollectorMXBean::getName).toList()
        + " "
        + heapPools;
  }

  private void enqueue(GcReport report) {
    if (!queue.offer(report)) {
      overflows.incrementAndGet();
    }
  }

  /** In a full heap, what has not been added stays queued. */
  void drainTo(List<GcEvent> events, SampleCounts counts) {
    for (int waiting = queue.size(); waiting > 0; waiting--) {
      events.add(read(queue.element()));
      queue.remove();
    }
    if (overflows.get() > 0) {
      counts.dropped.add("gc_notification", overflows.getAndSet(0));
    }
  }

  private GcEvent read(GcReport report) {
    GcInfo gc = report.info();
    calibrate(report.endEpochMillis(), gc.getEndTime());
    return new GcEvent(
        typeOf(report.name(), report.action()),
        report.name(),
        report.action(),
        report.cause(),
        originNanos + gc.getStartTime() * MILLI + MILLI / 2,
        originNanos + gc.getEndTime() * MILLI + MILLI / 2,
        heap(gc.getMemoryUsageBeforeGc()),
        heap(gc.getMemoryUsageAfterGc()));
  }

  /**
   * Each notification has its end on both clocks. Small steps average out the rounding, and let no
   * single reading, taken across a step of the wall clock, move the origin far. Two that agree on a
   * large error mean that the wall clock stepped before we started.
   */
  private void calibrate(long endEpochMillis, long endMillis) {
    long error = (endEpochMillis - endMillis) * MILLI - clock.epochOffsetNanos() - originNanos;
    boolean wasWrong = Math.abs(error) > 50 * MILLI && Math.abs(error - lastError) < 2 * MILLI;
    originNanos += wasWrong ? error : Math.max(-MILLI, Math.min(MILLI, error)) / 8;
    lastError = error;
  }

  private static GcEvent.Type typeOf(String name, String action) {
    if (name.endsWith("Cycles")) {
      return GcEvent.Type.CYCLE;
    }
    return switch (action) {
      case "end of minor GC" -> GcEvent.Type.YOUNG;
      case "end of major GC" -> GcEvent.Type.FULL;
      default -> GcEvent.Type.PAUSE;
    };
  }

  private GcEvent.Heap heap(Map<String, MemoryUsage> pools) {
    long[] used = new long[3];
    for (String pool : heapPools) {
      MemoryUsage usage = pools.get(pool);
      int part =
          pool.contains("Eden") ? 0 : pool.contains("Survivor") || pool.contains("Young") ? 1 : 2;
      used[part] += usage == null ? 0 : usage.getUsed();
    }
    return new GcEvent.Heap(used[0], used[1], used[2]);
  }

  void close() {
    subscription.close();
  }
}
