package dev.pilotlight.agent.gc;

import dev.pilotlight.bridge.Bridge;
import java.lang.instrument.Instrumentation;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Consumer;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/**
 * Has the JVM's notification thread hand over each collection's report: through {@link ReportHook}
 * if that is in time, and otherwise as a listener. Owned by the window thread.
 */
final class Subscription implements NotificationListener {
  final List<GarbageCollectorMXBean> beans;

  private final Consumer<GcReport> reports;
  private final boolean hooked;

  Subscription(Instrumentation instrumentation, Consumer<GcReport> reports) {
    this.reports = reports;
    this.hooked = ReportHook.install(instrumentation);
    this.beans = ManagementFactory.getGarbageCollectorMXBeans();
    if (hooked) {
      connect(this::takeFromHook);
    } else {
      listen();
    }
  }

  private void takeFromHook(Object[] parts) {
    reports.accept(
        new GcReport(
            (Long) parts[0],
            (String) parts[1],
            (String) parts[2],
            (String) parts[3],
            (CompositeData) parts[4]));
  }

  @Override
  public void handleNotification(Notification notification, @Nullable Object handback) {
    if (!hooked) {
      CompositeData gc = (CompositeData) notification.getUserData();
      reports.accept(
          new GcReport(
              notification.getTimeStamp(),
              (String) gc.get("gcName"),
              (String) gc.get("gcAction"),
              (String) gc.get("gcCause"),
              (CompositeData) gc.get("gcInfo")));
    }
  }

  /** It may be called again. */
  void close() {
    if (hooked) {
      connect(null);
    } else {
      stopListening();
    }
  }

  private void connect(@Nullable Consumer<Object[]> taker) {
    Bridge.onCollected = taker;
    // When a hooked bean's last listener leaves, it goes on reporting only if the bridge wants it.
    listen();
    stopListening();
  }

  private void listen() {
    for (GarbageCollectorMXBean bean : beans) {
      ((NotificationEmitter) bean).addNotificationListener(this, null, null);
    }
  }

  private void stopListening() {
    for (GarbageCollectorMXBean bean : beans) {
      try {
        ((NotificationEmitter) bean).removeNotificationListener(this);
      } catch (ListenerNotFoundException closedBefore) {
        // Nothing is left to do.
      }
    }
  }
}
