package dev.pilotlight.api;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * This copy of the API's link to the agent. The two may differ in version and in class loader, so
 * they share only JDK types, under versioned names. A copy that loads after the agent binds itself;
 * the agent binds those that were there first.
 */
final class AgentLink {
  static volatile @Nullable IntFunction<@Nullable Object> stacks;
  static volatile @Nullable BiFunction<String, String, LongConsumer> probes;
  static volatile @Nullable BiFunction<Predicate<Thread>, Long, List<Map<String, Object>>> census;
  static volatile @Nullable BiFunction<String, String, Runnable> labels;

  static {
    bind();
  }

  private AgentLink() {}

  /** The agent calls this by name. */
  @SuppressWarnings("unchecked")
  static void bind() {
    try {
      var services =
          (Map<String, Object>)
              Class.forName("dev.pilotlight.bridge.Bridge", true, null)
                  .getField("services")
                  .get(null);
      if (!services.isEmpty()) {
        stacks = (IntFunction<@Nullable Object>) services.get("stacks/1");
        probes = (BiFunction<String, String, LongConsumer>) services.get("probes/1");
        census =
            (BiFunction<Predicate<Thread>, Long, List<Map<String, Object>>>)
                services.get("census/1");
        labels = (BiFunction<String, String, Runnable>) services.get("labels/1");
      }
    } catch (ReflectiveOperationException | SecurityException noAgent) {
      // Everything works without it, or does nothing.
    }
  }
}
