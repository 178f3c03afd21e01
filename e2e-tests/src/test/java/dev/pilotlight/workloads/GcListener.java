package dev.pilotlight.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/** Collects five times for each line, and listens to the collectors if the line says so. */
public final class GcListener {
  private GcListener() {}

  /** As an agent, it asks for the collectors' beans before anyone else. */
  public static void premain(String arguments) {
    ManagementFactory.getGarbageCollectorMXBeans();
  }

  public static void main(String[] arguments) throws Exception {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Work.truth("started", true);
    for (String line = lines.readLine(); !line.equals("end"); line = lines.readLine()) {
      if (line.equals("listen")) {
        collectAndListen();
      } else {
        collect();
      }
      Work.truth(line, true);
    }
  }

  private static void collectAndListen() throws Exception {
    Semaphore heard = new Semaphore(0);
    NotificationListener listener =
        (notification, handback) -> {
          if (GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())
              .getGcCause()
              .equals("System.gc()")) {
            heard.release();
          }
        };
    List<NotificationEmitter> beans =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .map(NotificationEmitter.class::cast)
            .toList();
    beans.forEach(bean -> bean.addNotificationListener(listener, null, null));
    collect();
    heard.acquire(5);
    for (NotificationEmitter bean : beans) {
      bean.removeNotificationListener(listener);
    }
  }

  private static void collect() {
    for (int i = 0; i < 5; i++) {
      System.gc();
    }
  }
}
