package dev.pilotlight.api;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The threads of this JVM, grouped by equal stack and state. Immutable.
 *
 * @param groups largest first
 * @param isComplete false if the deadline came first, in which case the counts are scaled up from a
 *     random sample, or if virtual threads could not be listed
 * @see Pilotlight#census()
 */
public record ThreadCensus(List<Group> groups, boolean isComplete) {
  /**
   * Threads that stand at the same place.
   *
   * @param frames innermost first; empty for a thread that has not run yet
   * @param exampleName the name of one of the threads
   */
  public record Group(
      long count,
      Thread.State state,
      boolean isVirtual,
      List<StackTraceElement> frames,
      String exampleName) {
    public Group {
      frames = List.copyOf(frames);
    }
  }

  public ThreadCensus {
    groups = groups.stream().sorted(Comparator.comparingLong(Group::count).reversed()).toList();
  }

  /** Returns the number of threads in all groups. */
  public long threadCount() {
    return groups.stream().mapToLong(Group::count).sum();
  }

  /** Returns the census as text for people to read. */
  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "%,d threads in %,d groups%s\n",
                threadCount(),
                groups.size(),
                isComplete ? "" : " (incomplete)"));
    for (Group group : groups) {
      String example =
          group.exampleName().isEmpty()
              ? ""
              : ", such as \"" + group.exampleName().replaceAll("\\p{Cc}", "?") + "\"";
      text.append(
          String.format(
              Locale.ROOT,
              "\n%,d %s, %s%s\n",
              group.count(),
              group.isVirtual() ? "virtual" : "platform",
              group.state(),
              example));
      group.frames().forEach(frame -> text.append("\tat ").append(frame).append('\n'));
    }
    return text.toString();
  }

  /**
   * The agent's answer has one map that says whether it is complete, and then one for each group.
   */
  static ThreadCensus fromAgent(List<Map<String, Object>> answer) {
    return new ThreadCensus(
        answer.stream().skip(1).map(ThreadCensus::group).toList(),
        ThreadCensus.<Boolean>get(answer.get(0), "complete"));
  }

  private static Group group(Map<String, Object> group) {
    return new Group(
        ThreadCensus.<Long>get(group, "count"),
        get(group, "state"),
        ThreadCensus.<Boolean>get(group, "virtual"),
        get(group, "frames"),
        get(group, "example"));
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T> T get(Map<String, Object> map, String key) {
    return (T) requireNonNull(map.get(key));
  }

  /** The JDK's own means see platform threads only. */
  static ThreadCensus withoutAgent(Predicate<Thread> filter) {
    Map<List<Object>, Group> groups = new HashMap<>();
    Thread.getAllStackTraces()
        .forEach(
            (thread, frames) -> {
              if (filter.test(thread)) {
                Group one =
                    new Group(1, thread.getState(), false, List.of(frames), thread.getName());
                groups.merge(
                    List.of(one.state(), one.frames()),
                    one,
                    (many, unused) ->
                        new Group(
                            many.count() + 1,
                            many.state(),
                            false,
                            many.frames(),
                            many.exampleName()));
              }
            });
    return new ThreadCensus(List.copyOf(groups.values()), Runtime.version().feature() < 19);
  }
}
