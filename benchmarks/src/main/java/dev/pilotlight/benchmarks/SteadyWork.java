package dev.pilotlight.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import javax.tools.ToolProvider;

/** Does the same work each tenth of a second, until it is ended. */
public final class SteadyWork {
  private static final long STEP_NANOS = MILLISECONDS.toNanos(100);
  private static final Object[] RECENT = new Object[1024];

  private SteadyWork() {}

  /** Takes the name of the work, and a folder for its files. */
  public static void main(String[] arguments) throws IOException {
    Path source =
        Files.writeString(
            Path.of(arguments[1], "Words.java"),
            """
            import java.util.*;
            import java.util.stream.*;
            class Words {
              Map<Integer, List<String>> byLength(List<String> words) {
                return words.stream().map(String::strip).collect(Collectors.groupingBy(String::length));
              }
            }
            """);
    Runnable step =
        switch (arguments[0]) {
          case "javac" -> () -> compile(source);
          case "allocation" -> () -> allocate(70, 1);
          default -> throw new IllegalArgumentException(arguments[0]);
        };
    for (long dueNanos = System.nanoTime(); ; dueNanos += STEP_NANOS) {
      LockSupport.parkNanos(dueNanos - System.nanoTime());
      step.run();
    }
  }

  private static void compile(Path source) {
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString())
        != 0) {
      throw new AssertionError("javac failed");
    }
  }

  /** Allocates 100 MB, through 64 stacks. */
  private static void allocate(int depth, int paths) {
    if (depth == 0) {
      for (int i = 0; i < 100_000_000 / 128 / paths; i++) {
        RECENT[i % RECENT.length] = new byte[112];
      }
    } else if (depth % 11 == 0) {
      allocate(depth - 1, 2 * paths);
      allocate(depth - 1, 2 * paths);
    } else {
      allocate(depth - 1, paths);
    }
  }
}
