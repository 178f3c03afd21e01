package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.benchmarks.workloads.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A process's CPU time by kind of thread, from Linux's account in nanoseconds. */
final class ThreadTimes {
  enum Role {
    APPLICATION(Subject.APPLICATION_THREAD),
    COMPILER(Pattern.compile("C[12] Compiler|Sweeper")),
    COLLECTOR(Pattern.compile("GC Thread|G1 |VM Thread|VM Periodic|Service Thread|Monitor Defl")),
    /** With the JVM's notification thread, which works only when an agent listens. */
    AGENT(Pattern.compile(""));

    @SuppressWarnings("ImmutableEnumChecker")
    private final Pattern name;

    Role(Pattern name) {
      this.name = name;
    }

    static Role of(String thread) {
      return Stream.of(values())
          .filter(role -> role.name.matcher(thread).lookingAt())
          .findFirst()
          .orElseThrow();
    }
  }

  private record Seen(Role role, long nanos) {}

  private final Path tasks;
  private final Map<String, Seen> byThreadId = new HashMap<>();

  ThreadTimes(Process process) {
    tasks = Path.of("/proc", Long.toString(process.pid()), "task");
  }

  /** Call it often: a thread that ends counts as it was last seen. */
  void noteAgentThreads() {
    note(Role.AGENT::equals);
  }

  Map<Role, Double> millis() {
    note(role -> true);
    return byThreadId.values().stream()
        .collect(
            Collectors.groupingBy(
                Seen::role, Collectors.summingDouble(seen -> seen.nanos() / 1e6)));
  }

  private void note(Predicate<Role> wanted) {
    for (String id : requireNonNull(tasks.toFile().list(), "the process has ended")) {
      Seen last = byThreadId.get(id);
      if (last == null || wanted.test(last.role())) {
        try {
          byThreadId.put(
              id,
              new Seen(
                  Role.of(Files.readString(tasks.resolve(id + "/comm"))),
                  Long.parseLong(
                      Files.readString(tasks.resolve(id + "/schedstat")).split(" ", 2)[0])));
        } catch (IOException ended) {
          // Since the folder was listed.
        }
      }
    }
  }
}
