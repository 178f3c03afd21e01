package dev.pilotlight.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Opens the JDK's internals to our own module, and to nobody else's. */
public final class Internals {
  private static final Module OURS = Internals.class.getModule();

  private static final Set<String> NAMED_PACKAGES = ConcurrentHashMap.newKeySet();

  private final Instrumentation instrumentation;

  public Internals(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  public Instrumentation instrumentation() {
    return instrumentation;
  }

  /** Returns a JDK class, with all its members open to us. */
  public Class<?> open(String className) throws ClassNotFoundException {
    Class<?> type = Class.forName(className, false, ClassLoader.getPlatformClassLoader());
    Map<String, Set<Module>> toUs = Map.of(type.getPackageName(), Set.of(OURS));
    instrumentation.redefineModule(type.getModule(), Set.of(), toUs, toUs, Set.of(), Map.of());
    return type;
  }

  /** A declared field, made accessible. A JDK class must have been opened first. */
  public static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /**
   * From JDK 24, loading a native library prints a warning unless its module has native access. All
   * unnamed modules share one switch, the application's too, so the package gets a module of its
   * own. Call it before any class of that package is loaded.
   */
  public void enableNativeAccess(String packageName) throws ReflectiveOperationException {
    if (Runtime.version().feature() < 22 || !NAMED_PACKAGES.add(packageName)) {
      return;
    }
    Class<?> modules = open("jdk.internal.module.Modules");
    Object module =
        modules
            .getMethod(
                "defineModule",
                ClassLoader.class,
                java.lang.module.ModuleDescriptor.class,
                URI.class)
            .invoke(
                null,
                OURS.getClassLoader(),
                java.lang.module.ModuleDescriptor.newModule(packageName)
                    .packages(Set.of(packageName))
                    .build(),
                null);
    modules
        .getMethod("addOpens", Module.class, String.class, Module.class)
        .invoke(null, module, packageName, OURS);
    open("jdk.internal.access.JavaLangAccess")
        .getMethod("addEnableNativeAccess", Module.class)
        .invoke(javaLangAccess(), module);
  }

  private Object javaLangAccess() throws ReflectiveOperationException {
    return open("jdk.internal.access.SharedSecrets").getMethod("getJavaLangAccess").invoke(null);
  }
}
