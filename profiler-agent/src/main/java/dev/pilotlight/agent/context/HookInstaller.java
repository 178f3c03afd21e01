package dev.pilotlight.agent.context;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.bridge.Bridge;
import dev.pilotlight.exporter.log.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Adds {@link Hooks} to classes as they load, and to those that are loaded. Thread-safe. */
final class HookInstaller implements ClassFileTransformer {
  private final Instrumentation instrumentation;
  private final Set<Class<?>> done = Collections.newSetFromMap(new WeakHashMap<>());
  private volatile boolean tracingSeen;
  private volatile boolean spansWanted;
  private volatile boolean virtualThreadsWanted;
  private boolean installed;

  HookInstaller(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  void hookSpans() {
    spansWanted = true;
    hookLoadedClasses();
  }

  boolean hasSeenTracing() {
    return tracingSeen;
  }

  void hookVirtualThreads() throws ClassNotFoundException {
    virtualThreadsWanted = true;
    Class.forName("java.lang.VirtualThread", false, null);
    hookLoadedClasses();
  }

  /**
   * A class that was half loaded when we started is seen by neither route, so call this again
   * later.
   */
  synchronized void hookLoadedClasses() {
    if (!installed) {
      installed = true;
      Hooks.of(""); // Loading this from inside a transformation would be circular.
      instrumentation.addTransformer(this, true);
    }
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      String name = type.getName();
      boolean candidate =
          !type.isArray()
              && (name.contains("opentelemetry.") || name.equals("java.lang.VirtualThread"));
      if (candidate && hooksFor(name.replace('.', '/')) != null && done.add(type)) {
        try {
          instrumentation.retransformClasses(type);
        } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
          cannotHook(name, e);
        }
      }
    }
  }

  private @Nullable Hooks hooksFor(String className) {
    Hooks hooks = Hooks.of(className);
    return (hooks == Hooks.VIRTUAL_THREAD ? virtualThreadsWanted : spansWanted) ? hooks : null;
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] classFile) {
    Hooks hooks = name == null ? null : hooksFor(name);
    if (hooks == null) {
      return null;
    }
    try {
      // A loader that hides the boot loader's classes, as OSGi's do, could not link the hooks.
      Class.forName(Bridge.class.getName(), false, loader);
      tracingSeen = true;
      return hooks.addTo(classFile);
    } catch (ClassNotFoundException | RuntimeException e) {
      cannotHook(requireNonNull(name), e);
      return null;
    }
  }

  private static void cannotHook(String className, Throwable cause) {
    Log.once("samples may lack span links: cannot instrument " + className + " (" + cause + ")");
  }
}
