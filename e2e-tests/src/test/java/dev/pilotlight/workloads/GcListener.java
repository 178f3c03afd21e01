package dev.pilotlight.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/** Collects five times for each line, and listens to the collectors if the line says so. */
public final class GcListener {
  private static Instrumentation instrumentation;

  private GcListener() {}

  /** As an {@code early} agent, it asks for the collectors' beans before anyone else. */
  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
    if (arguments.equals("early")) {
      ManagementFactory.getGarbageCollectorMXBeans();
    }
  }

  public static void main(String[] arguments) throws Exception {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Work.truth("started", true);
    for (String line = lines.readLine(); !line.equals("end"); line = lines.readLine()) {
      if (line.equals("listen")) {
        collectAndListen();
        restoreTheBeansClass();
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

  private static void restoreTheBeansClass() throws Exception {
    Class<?> type = ManagementFactory.getGarbageCollectorMXBeans().get(0).getClass();
    try (InputStream original = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      instrumentation.redefineClasses(new ClassDefinition(type, original.readAllBytes()));
    }
  }

  private static void collect() {
    for (int i = 0; i < 5; i++) {
      System.gc();
    }
  }
}
