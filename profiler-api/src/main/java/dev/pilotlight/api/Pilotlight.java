package dev.pilotlight.api;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What application code can ask of the profiler. Everything here also works without the agent. */
public final class Pilotlight {
  private static final Duration DEFAULT_DEADLINE = Duration.ofSeconds(30);
  private static final Duration LONGEST_DEADLINE = Duration.ofDays(1);
  private static final LabelScope NO_SCOPE = () -> {};

  private Pilotlight() {}

  /**
   * Returns a probe whose profile has {@code name} as its sample type. It starts working when the
   * agent is up. The agent takes 32 names, and ignores further ones.
   *
   * @param unit such as {@code nanoseconds}, {@code bytes} or {@code count}
   * @throws IllegalArgumentException if the name or unit is not a word of at most 64 letters,
   *     digits and underscores, or the name is that of a built-in profile
   */
  public static Probe probe(String name, String unit) {
    return new Probe(name, unit);
  }

  /**
   * Puts a label on this thread's samples until the scope is closed. Scopes nest, and an inner
   * value hides an outer one of the same key. A null or empty key or value labels nothing.
   */
  public static LabelScope label(@Nullable String key, @Nullable String value) {
    BiFunction<String, String, Runnable> agent = AgentLink.labels;
    return agent == null || key == null || value == null || key.isEmpty() || value.isEmpty()
        ? NO_SCOPE
        : agent.apply(key, value)::run;
  }

  /** Returns a census of every thread, taking at most 30 seconds. */
  public static ThreadCensus census() {
    return census(thread -> true, DEFAULT_DEADLINE);
  }

  /**
   * Returns a census of the threads that {@code filter} accepts, within {@code deadline}. Without
   * the agent it has platform threads only.
   *
   * @param filter may run on another thread, so one that belongs to a class that is being
   *     initialised cannot run; what it throws is thrown here
   * @throws IllegalArgumentException if the deadline is negative
   */
  public static ThreadCensus census(Predicate<Thread> filter, Duration deadline) {
    if (deadline.isNegative()) {
      throw new IllegalArgumentException("deadline=" + deadline + " is negative");
    }
    var agent = AgentLink.census;
    long nanos = Collections.min(List.of(deadline, LONGEST_DEADLINE)).toNanos();
    return agent == null
        ? ThreadCensus.withoutAgent(filter)
        : ThreadCensus.fromAgent(agent.apply(filter, nanos));
  }
}
