package dev.pilotlight.agent.jvm;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.bridge.Bridge;
import dev.pilotlight.exporter.log.Log;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.Map;

/** Puts the bridge where the application can find it. */
public final class BridgeInstaller {
  private static boolean defined;

  private BridgeInstaller() {}

  /**
   * Call it before anything uses the bridge. Appending to the boot class path would do the same,
   * but print a warning and switch class sharing off.
   */
  public static void define(Internals internals) throws IOException, ReflectiveOperationException {
    if (defined) {
      return;
    }
    internals.open("jdk.internal.misc.Unsafe");
    try (InputStream in =
        BridgeInstaller.class.getResourceAsStream("/dev/pilotlight/bridge/Bridge.class")) {
      byte[] bytes = requireNonNull(in).readAllBytes();
      jdk.internal.misc.Unsafe.getUnsafe()
          .defineClass("dev.pilotlight.bridge.Bridge", bytes, 0, bytes.length, null, null);
      defined = true;
    }
  }

  /** Offers services to every copy of the API, whether it is loaded already or later. */
  public static void publish(Internals internals, Map<String, Object> services) {
    Bridge.services = services;
    for (Class<?> type : internals.instrumentation().getAllLoadedClasses()) {
      if (type.getName().endsWith("pilotlight.api.AgentLink")) {
        try {
          Method bind = type.getDeclaredMethod("bind");
          bind.setAccessible(true);
          bind.invoke(null);
        } catch (ReflectiveOperationException | LinkageError e) {
          Log.once("a copy of the API works without the agent: " + e);
        }
      }
    }
  }
}
