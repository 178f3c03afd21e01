package dev.pilotlight.agent.context;

import dev.pilotlight.exporter.model.SpanLink;
import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The public API of the application's OpenTelemetry. Thread-safe. */
final class OtelApi {
  private static final ClassValue<Optional<Method>> SPAN_FROM_CONTEXT =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> contextType) {
          for (Class<?> api : contextType.getInterfaces()) {
            try {
              return Optional.of(
                  Reflection.beside(api, "api.trace.Span").getMethod("fromContext", api));
            } catch (ReflectiveOperationException
                | IndexOutOfBoundsException notTheContextInterface) {
              // Try the next. An application may also use contexts and no tracing.
            }
          }
          return Optional.empty();
        }
      };

  private OtelApi() {}

  static @Nullable Object spanIn(Object context) throws ReflectiveOperationException {
    Optional<Method> fromContext = SPAN_FROM_CONTEXT.get(context.getClass());
    return fromContext.isEmpty() ? null : fromContext.get().invoke(null, context);
  }

  static boolean isValid(Object span) throws ReflectiveOperationException {
    return (Boolean) ofSpanContext(span, "isValid");
  }

  static boolean isSampled(Object span) throws ReflectiveOperationException {
    return (Boolean) ofSpanContext(span, "isSampled");
  }

  static SpanLink linkTo(Object span) throws ReflectiveOperationException {
    return new SpanLink(
        (String) ofSpanContext(span, "getTraceId"), (String) ofSpanContext(span, "getSpanId"));
  }

  private static Object ofSpanContext(Object span, String getter)
      throws ReflectiveOperationException {
    return Reflection.call(Reflection.call(span, "getSpanContext"), getter);
  }
}
