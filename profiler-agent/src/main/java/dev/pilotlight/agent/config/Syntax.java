package dev.pilotlight.agent.config;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a setting accepts.
 *
 * @param accepted the words that users see after a wrong value
 * @param parser gets the text without outer spaces, and throws {@link IllegalArgumentException}
 */
record Syntax<T>(String accepted, Function<String, T> parser) {
  private static final Pattern QUANTITY =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?)\\s*([a-z%]*)");
  private static final Map<String, Long> NANOS =
      Map.of(
          "us",
          1_000L,
          "ms",
          1_000_000L,
          "s",
          1_000_000_000L,
          "m",
          60_000_000_000L,
          "min",
          60_000_000_000L);
  private static final Map<String, Long> BYTES =
      Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30);

  static final Syntax<Boolean> BOOLEAN = oneOf("true", "false").map(Boolean::valueOf);
  static final Syntax<Optional<Path>> PATH =
      new Syntax<>(
          "a path", text -> text.isEmpty() ? Optional.empty() : Optional.of(Path.of(text)));

  /** A percentage, as a share of 1. {@code off} is infinite. */
  static final Syntax<Double> SHARE_OR_OFF =
      quantity("a share", "0.01%", "100%", Map.of("%", 10_000L)::get)
          .map(millionths -> millionths / 1e6)
          .or("off", Double.POSITIVE_INFINITY);

  static Syntax<String> oneOf(String... words) {
    return new Syntax<>(String.join(" or ", words), text -> word(text, List.of(words)));
  }

  static Syntax<Set<String>> someOf(List<String> words) {
    return new Syntax<>(
        "a comma-separated list from " + String.join(",", words),
        text -> {
          Set<String> chosen = new HashSet<>();
          for (String item : text.split("[,\\s]+", 0)) {
            if (!item.isEmpty()) {
              chosen.add(word(item, words));
            }
          }
          return Set.copyOf(chosen);
        });
  }

  static Syntax<Long> nanos(String min, String max) {
    return quantity("a time", min, max, NANOS::get);
  }

  /** Takes 512k, 512kB, 512Ki and 512KiB alike, as powers of two. */
  static Syntax<Long> bytes(String min, String max) {
    return quantity(
        "a size", min, max, unit -> BYTES.get(unit.replaceFirst("(?<=[kmg])ib?$|b$", "")));
  }

  static Syntax<Long> number(String what, long min, long max) {
    return quantity(
        what,
        Long.toString(min),
        Long.toString(max),
        unit -> unit.isEmpty() ? Long.valueOf(1) : null);
  }

  <U> Syntax<U> map(Function<T, U> conversion) {
    return new Syntax<>(accepted, parser.andThen(conversion));
  }

  /** Also accepts {@code auto}, as empty. */
  Syntax<Optional<T>> orAuto() {
    return map(Optional::of).or("auto", Optional.empty());
  }

  private Syntax<T> or(String word, T meaning) {
    return new Syntax<>(
        word + " or " + accepted,
        text -> text.equalsIgnoreCase(word) ? meaning : parser.apply(text));
  }

  private static String word(String text, List<String> words) {
    String word = text.toLowerCase(Locale.ROOT);
    require(words.contains(word));
    return word;
  }

  private static Syntax<Long> quantity(
      String what, String min, String max, Function<String, @Nullable Long> units) {
    return new Syntax<>(
        what + " from " + min + " to " + max,
        text -> {
          long amount = amount(text, units);
          require(amount >= amount(min, units) && amount <= amount(max, units));
          return amount;
        });
  }

  private static long amount(String text, Function<String, @Nullable Long> units) {
    Matcher quantity = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    Long unit = quantity.matches() ? units.apply(quantity.group(2)) : null;
    if (unit == null) {
      throw new IllegalArgumentException();
    }
    return Math.round(Double.parseDouble(quantity.group(1)) * unit);
  }

  static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException();
    }
  }
}
