package dev.pilotlight.cli.data;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Any number of series of one type, merged by stack. Not thread-safe. */
public final class Merged {
  /** What ran in a method itself, and what ran in it or under it. */
  public record Method(String name, long self, long total) {}

  private final String type;
  private final String unit;
  private final Map<List<String>, long[]> byStack = new HashMap<>();
  private final Map<String, Set<Long>> timesByInstance = new HashMap<>();

  public Merged(String type, String unit) {
    this.type = type;
    this.unit = unit;
  }

  public void add(Series series, Predicate<Row> wanted) {
    // The parts of one big profile are a millisecond apart, and are one state.
    timesByInstance
        .computeIfAbsent(
            series.attributes().getOrDefault("service.instance.id", ""), key -> new TreeSet<>())
        .add(series.startMillis());
    for (Row row : series.rows()) {
      if (wanted.test(row)) {
        byStack.computeIfAbsent(row.stack(), stack -> new long[1])[0] += row.value();
      }
    }
  }

  public String type() {
    return type;
  }

  public String unit() {
    return unit;
  }

  /**
   * How many snapshots were added; 1 for a type that is no state. Instances are not summed, since
   * they may be one JVM's restarts.
   */
  public long snapshots() {
    if (!Series.isState(type)) {
      return 1;
    }
    return Math.max(
        1,
        timesByInstance.values().stream()
            .mapToLong(times -> times.stream().filter(time -> !times.contains(time - 1)).count())
            .sum());
  }

  public long total() {
    return byStack.values().stream().mapToLong(value -> value[0]).sum();
  }

  public void forEachStack(ObjLongConsumer<List<String>> action) {
    byStack.forEach((stack, value) -> action.accept(stack, value[0]));
  }

  /** Heaviest first. The class at the leaf of a heap or lock sample is not a method. */
  public List<Method> methods() {
    boolean classAtLeaf = type.matches("(alloc|inuse|promoted)_\\w+|delay|contentions");
    Map<String, Sums> sums = new HashMap<>();
    byStack.forEach(
        (stack, value) -> {
          int leaf = classAtLeaf && stack.size() > 1 && isClass(stack.get(0)) ? 1 : 0;
          for (int i = leaf; i < stack.size(); i++) {
            Sums method = sums.computeIfAbsent(stack.get(i), name -> new Sums());
            method.self += i == leaf ? value[0] : 0;
            // A recursive method counts once in a stack.
            method.total += method.lastStack == value ? 0 : value[0];
            method.lastStack = value;
          }
        });
    return sums.entrySet().stream()
        .map(entry -> new Method(entry.getKey(), entry.getValue().self, entry.getValue().total))
        .sorted(
            Comparator.comparingLong(Method::self)
                .thenComparingLong(Method::total)
                .reversed()
                .thenComparing(Method::name))
        .toList();
  }

  /** Only our own profiles, which have an instance, put a class at the leaf. */
  private boolean isClass(String frame) {
    return !timesByInstance.containsKey("") && !frame.startsWith("[");
  }

  private static final class Sums {
    long self;
    long total;
    long @Nullable [] lastStack;
  }
}
