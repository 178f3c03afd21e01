package dev.pilotlight.agent.context;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Reaches into the application's OpenTelemetry, whose classes we cannot link to. Thread-safe. */
final class Reflection {
  /** Kept with each class, so that it holds no class loader alive. */
  private static final ClassValue<Map<String, java.lang.reflect.AccessibleObject>> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Map<String, java.lang.reflect.AccessibleObject> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Reflection() {}

  /** Calls a method without parameters that the object's class declares, or inherits publicly. */
  static Object call(Object target, String name) throws ReflectiveOperationException {
    Class<?> type = target.getClass();
    Method method = (Method) MEMBERS.get(type).get(name);
    if (method == null) {
      method =
          Stream.concat(Stream.of(type.getDeclaredMethods()), Stream.of(type.getMethods()))
              .filter(
                  candidate ->
                      candidate.getName().equals(name) && candidate.getParameterCount() == 0)
              .findFirst()
              .orElseThrow(() -> new NoSuchMethodException(name));
      method.setAccessible(true);
      MEMBERS.get(type).put(name, method);
    }
    return method.invoke(target);
  }

  /**
   * Names a class of the same OpenTelemetry as {@code sibling}, under whichever prefix it is
   * shaded.
   */
  static Class<?> beside(Class<?> sibling, String nameAfterPrefix) throws ClassNotFoundException {
    String name = sibling.getName();
    return Class.forName(
        name.substring(0, name.lastIndexOf("opentelemetry.")) + "opentelemetry." + nameAfterPrefix,
        false,
        sibling.getClassLoader());
  }
}
