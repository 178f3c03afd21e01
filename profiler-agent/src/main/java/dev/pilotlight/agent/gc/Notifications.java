package dev.pilotlight.agent.gc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import dev.pilotlight.agent.jvm.Clock;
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
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/**
 * The collectors' notifications. The JVM's one notification thread, which the application's own
 * listeners share, only queues them; the GC thread takes them.
 */
final class Notifications implements NotificationListener {
  private static final long MILLI = 1_000_000;

  private final BlockingQueue<Notification> queue = new ArrayBlockingQueue<>(256);
  private final List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
  private final Set<String> heapPools = new HashSet<>();
  private final Clock clock;

  /**
   * GcInfo counts milliseconds from the end of the JVM's initialisation: that moment, on our clock.
   */
  private long originNanos;

  private long lastError;

  Notifications(Clock clock) {
    this.clock = clock;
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
    beans.forEach(bean -> ((NotificationEmitter) bean).addNotificationListener(this, null, null));
  }

  /** The names of the collectors and of the heap's pools, which tell the collectors apart. */
  String names() {
    return beans.stream().map(GarbageCollectorMXBean::getName).toList() + " " + heapPools;
  }

  @Override
  public void handleNotification(Notification notification, @Nullable Object handback) {
    queue.offer(notification);
  }

  /** Returns null if none comes in time. */
  @Nullable GcEvent poll(long timeoutMillis) throws InterruptedException {
    Notification notification = queue.poll(timeoutMillis, MILLISECONDS);
    if (notification == null) {
      return null;
    }
    GarbageCollectionNotificationInfo info =
        GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
    GcInfo gc = info.getGcInfo();
    calibrate(notification.getTimeStamp(), gc.getEndTime());
    return new GcEvent(
        typeOf(info.getGcName(), info.getGcAction()),
        info.getGcName(),
        info.getGcAction(),
        info.getGcCause(),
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

  void close() throws javax.management.ListenerNotFoundException {
    for (GarbageCollectorMXBean bean : beans) {
      ((NotificationEmitter) bean).removeNotificationListener(this);
    }
  }
}
