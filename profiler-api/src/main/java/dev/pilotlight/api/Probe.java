package dev.pilotlight.api;

import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the places that call {@link #record} into a profile of its own kind. Keep it in a constant.
 * Thread-safe.
 *
 * @see Pilotlight#probe
 */
public final class Probe {
  private static final Pattern WORD = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,63}");
  private static final Pattern RESERVED =
      Pattern.compile(
          "samples|cpu|off_cpu|wall|lock|delay|contentions|heap|threads|(alloc|inuse|promoted)(_space|_objects)?");

  private final String name;
  private final String unit;

  /** A race only asks the agent twice for the same thing. */
  private volatile @Nullable LongConsumer recorder;

  Probe(String name, String unit) {
    this.name = word("name", name);
    this.unit = word("unit", unit);
    if (RESERVED.matcher(name).matches()) {
      throw new IllegalArgumentException("probe name '" + name + "' belongs to a built-in profile");
    }
  }

  private static String word(String role, @Nullable String text) {
    if (text == null || !WORD.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "probe "
              + role
              + " '"
              + text
              + "' must be a letter followed by up to 63 letters, digits or underscores");
    }
    return text;
  }

  /**
   * Adds {@code value} to the caller's stack in this probe's profile. It never blocks or throws,
   * and does nothing without the agent, or if the value is not positive. Over a budget of calls a
   * second it samples, larger values more often, with weights that keep the totals unbiased.
   */
  public void record(long value) {
    LongConsumer bound = recorder;
    if (bound == null) {
      BiFunction<String, String, LongConsumer> agent = AgentLink.probes;
      if (agent == null) {
        return;
      }
      bound = agent.apply(name, unit);
      recorder = bound;
    }
    bound.accept(value);
  }
}
