package dev.pilotlight.agent.context;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.agent.jvm.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each SDK span's local root. A loaded class can gain no field, and a weak map would be slow,
 * so the instrumented span has an array of one in place of its plain lock object. Thread-safe.
 */
final class SdkSpans {
  /**
   * Grafana offers a profile only for a span that has this attribute, and looks it up by its value.
   */
  private static final String PROFILE_ID = "pyroscope.profile.id";

  private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);

  /** Adapted to plain objects, since they run at each start of a span. */
  private record Handles(MethodHandle lock, MethodHandle spanId, MethodHandle setAttribute) {}

  private static final ClassValue<Optional<Handles>> HANDLES =
      new ClassValue<>() {
        @Override
        protected Optional<Handles> computeValue(Class<?> type) {
          try {
            return type.getName().endsWith(".sdk.trace.SdkSpan")
                ? Optional.of(handlesOf(type))
                : Optional.empty();
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
          }
        }
      };

  /**
   * Bridges, such as Micrometer's, make a wrapper current: a span with one field that is a span.
   */
  private static final ClassValue<Optional<Field>> DELEGATE =
      new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
          List<Field> spans =
              Stream.of(type.getDeclaredFields())
                  .filter(
                      field ->
                          field.getType().getName().endsWith(".api.trace.Span")
                              && !java.lang.reflect.Modifier.isStatic(field.getModifiers()))
                  .toList();
          return spans.size() == 1 && spans.get(0).trySetAccessible()
              ? Optional.of(spans.get(0))
              : Optional.empty();
        }
      };

  private SdkSpans() {}

  private static Handles handlesOf(Class<?> type) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    Method setAttribute = type.getMethod("setAttribute", String.class, String.class);
    Method context = setAttribute.getDeclaringClass().getMethod("getSpanContext");
    return new Handles(
        lookup.unreflectGetter(Internals.field(type, "lock")).asType(GETTER),
        MethodHandles.filterReturnValue(
                lookup.unreflect(context),
                lookup.unreflect(context.getReturnType().getMethod("getSpanId")))
            .asType(GETTER),
        MethodHandles.insertArguments(lookup.unreflect(setAttribute), 1, PROFILE_ID)
            .asType(MethodType.methodType(void.class, Object.class, Object.class)));
  }

  /** Runs on the application's thread, before it gets the span. */
  static void onStarted(Object span, Object parent) {
    Handles handles = HANDLES.get(span.getClass()).orElseThrow();
    // No parent, and a parent in another process, are both of this class.
    boolean isRoot =
        parent.getClass() != span.getClass()
            && parent.getClass().getName().endsWith(".PropagatedSpan");
    requireNonNull(holderOf(handles, span))[0] =
        isRoot
            ? span
            : parent.getClass() == span.getClass() ? rootOf(handles, parent) : rootOf(parent);
    if (isRoot) {
      try {
        handles.setAttribute().invokeExact(span, (Object) handles.spanId().invokeExact(span));
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Null for a span that is not the SDK's, or whose root started before we were watching. */
  static @Nullable Object rootOf(Object span) {
    Object inner = span;
    for (int wrappers = 0; inner != null && wrappers < 4; wrappers++) {
      Optional<Handles> handles = HANDLES.get(inner.getClass());
      if (handles.isPresent()) {
        return rootOf(handles.get(), inner);
      }
      try {
        Optional<Field> delegate = DELEGATE.get(inner.getClass());
        inner = delegate.isPresent() ? delegate.get().get(inner) : null;
      } catch (IllegalAccessException e) {
        return null;
      }
    }
    return null;
  }

  private static @Nullable Object rootOf(Handles handles, Object span) {
    @Nullable Object[] holder = holderOf(handles, span);
    return holder == null ? null : holder[0];
  }

  private static @Nullable Object @Nullable [] holderOf(Handles handles, Object span) {
    try {
      return (Object) handles.lock().invokeExact(span) instanceof Object[] holder ? holder : null;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** Null while the span is open: a server often learns the route only at the end. */
  static @Nullable String finalName(Object span) throws ReflectiveOperationException {
    return (Boolean) Reflection.call(span, "hasEnded")
        ? (String) Reflection.call(span, "getName")
        : null;
  }
}
