package dev.pilotlight.agent.context;

import dev.pilotlight.agent.jvm.Internals;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out who the application's own SDK says it is. The window thread polls it. */
final class TracerIdentity {
  private static final String AGENTS_GLOBAL =
      "io.opentelemetry.javaagent.shaded.io.opentelemetry.api.GlobalOpenTelemetry";

  /** A tracer provider, or a span of one that was built before we were watching. */
  private volatile @Nullable Object witness;

  private volatile boolean known;

  /** Any thread may call it. */
  void offer(@Nullable Object providerOrSpan) {
    if (!known && witness == null) {
      witness = providerOrSpan;
    }
  }

  boolean isKnown() {
    return known;
  }

  /** Returns the {@code service.*} attributes, once, when they have become known. */
  Optional<Map<String, String>> poll(boolean otelAgentPresent) throws ReflectiveOperationException {
    Object found = known ? null : otelAgentPresent ? providerOfOtelAgent() : witness;
    if (found == null) {
      return Optional.empty();
    }
    known = true;
    witness = null;
    Object owner =
        found.getClass().getName().endsWith("SdkSpan")
            ? found
            : Internals.field(found.getClass(), "sharedState").get(found);
    Map<String, String> identity = new HashMap<>();
    Object attributes = Reflection.call(Reflection.call(owner, "getResource"), "getAttributes");
    ((Map<?, ?>) Reflection.call(attributes, "asMap"))
        .forEach((key, value) -> identity.put(key.toString(), value.toString()));
    identity.keySet().removeIf(key -> !key.startsWith("service."));
    return Optional.of(identity);
  }

  /**
   * Reads the field, since the getter would install a global that does nothing if we came first.
   */
  private static @Nullable Object providerOfOtelAgent() throws ReflectiveOperationException {
    Class<?> type;
    try {
      type = Class.forName(AGENTS_GLOBAL, false, null);
    } catch (ClassNotFoundException notStartedYet) {
      return null;
    }
    Object global = Internals.field(type, "globalOpenTelemetry").get(null);
    Object provider = global == null ? null : Reflection.call(global, "getTracerProvider");
    return provider != null && provider.getClass().getName().contains("Obfuscated")
        ? Reflection.call(provider, "unobfuscate")
        : null;
  }
}
