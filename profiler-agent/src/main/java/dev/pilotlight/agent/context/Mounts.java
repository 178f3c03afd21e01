package dev.pilotlight.agent.context;

import dev.pilotlight.agent.jvm.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's insides that following virtual threads needs, as constants for the JIT. JDK 21 and
 * later.
 */
final class Mounts {
  private static final Class<?> VIRTUAL_THREAD;

  /**
   * Reads a thread's thread-local without giving that thread a map, which most virtual ones lack.
   */
  private static final MethodHandle LOCALS_OF;

  private static final MethodHandle TABLE_OF;
  private static final MethodHandle HASH_OF;
  private static final MethodHandle VALUE_OF;

  /** A virtual thread reads its carrier's value here. */
  static final ThreadLocal<@Nullable Track> TRACK_OF_CARRIER;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      VIRTUAL_THREAD = Class.forName("java.lang.VirtualThread", false, null);
      Field locals = Internals.field(Thread.class, "threadLocals");
      Field table = Internals.field(locals.getType(), "table");
      LOCALS_OF =
          lookup.unreflectGetter(locals).asType(MethodType.methodType(Object.class, Thread.class));
      TABLE_OF =
          lookup
              .unreflectGetter(table)
              .asType(MethodType.methodType(Reference[].class, Object.class));
      HASH_OF = lookup.unreflectGetter(Internals.field(ThreadLocal.class, "threadLocalHashCode"));
      VALUE_OF =
          lookup
              .unreflectGetter(Internals.field(table.getType().getComponentType(), "value"))
              .asType(MethodType.methodType(Object.class, Reference.class));
      TRACK_OF_CARRIER = newCarrierLocal();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private Mounts() {}

  @SuppressWarnings("unchecked")
  private static ThreadLocal<@Nullable Track> newCarrierLocal()
      throws ReflectiveOperationException {
    return (ThreadLocal<@Nullable Track>)
        Class.forName("jdk.internal.misc.CarrierThreadLocal")
            .asSubclass(ThreadLocal.class)
            .getConstructor()
            .newInstance();
  }

  static boolean isVirtual(Thread thread) {
    return VIRTUAL_THREAD.isInstance(thread);
  }

  /** The map's own look-up also tidies it, which only its thread may do. This one only reads. */
  static @Nullable ThreadState stateOf(Thread thread, ThreadLocal<@Nullable ThreadState> states) {
    try {
      Object locals = (Object) LOCALS_OF.invokeExact(thread);
      if (locals == null) {
        return null;
      }
      Reference<?>[] table = (Reference<?>[]) TABLE_OF.invokeExact(locals);
      int first = (int) HASH_OF.invokeExact(states);
      for (int step = 0; step < table.length; step++) {
        Reference<?> entry = table[(first + step) & (table.length - 1)];
        if (entry == null || entry.get() == states) {
          return entry == null ? null : (ThreadState) (Object) VALUE_OF.invokeExact(entry);
        }
      }
      return null;
    } catch (Throwable mapIsBeingBuilt) {
      return null;
    }
  }
}
