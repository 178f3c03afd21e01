package dev.pilotlight.benchmarks.workloads;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;

/** The applications that the profilers are compared on. Each works in steps of equal size. */
public enum Workload {
  /** The Spring Boot and H2 example. Its work comes from outside, as requests. */
  SERVICE,
  /** Compiles a class, beside 100 idle threads. */
  JAVAC,
  /** Allocates 100 MB, 70 frames deep, through 64 stacks. */
  ALLOCATION,
  /** Hands 100 short tasks to a pool of 2,000 threads. */
  PLATFORM_THREADS,
  /** Starts 500 virtual threads that live for two seconds. */
  VIRTUAL_THREADS;

  /** Keeps the work from being optimised away. Each array is young, which spares G1's barriers. */
  static Object[] recent = {};

  private static final String SOURCE =
      """
      import java.util.*;
      import java.util.stream.*;
      class Words {
        Map<Integer, List<String>> byLength(List<String> words) {
          return words.stream().map(String::strip).collect(Collectors.groupingBy(String::length));
        }
      }
      """;

  public boolean runsOn(int jdk) {
    return this != VIRTUAL_THREADS || jdk >= 21;
  }

  /** Starts what the workload needs, and returns its step. */
  public Runnable prepare(Path folder) throws IOException, ReflectiveOperationException {
    return switch (this) {
      case SERVICE -> {
        Class.forName("org.springframework.boot.loader.launch.JarLauncher")
            .getMethod("main", String[].class)
            .invoke(null, (Object) new String[0]);
        yield () -> {};
      }
      case JAVAC -> {
        pool(100);
        Path source = Files.writeString(folder.resolve("Words.java"), SOURCE);
        yield () -> compile(source);
      }
      case ALLOCATION -> () -> allocate(70, 1);
      case PLATFORM_THREADS -> tasks(pool(2_000), 100, Workload::formatNumbers);
      case VIRTUAL_THREADS ->
          tasks(
              (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null),
              500,
              () -> {
                LockSupport.parkNanos(SECONDS.toNanos(2));
                formatNumbers();
              });
    };
  }

  private static Executor pool(int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(threads, threads, 0, SECONDS, new LinkedBlockingQueue<>());
    pool.prestartAllCoreThreads();
    return pool;
  }

  private static Runnable tasks(Executor executor, int count, Runnable task) {
    return () -> {
      for (int i = 0; i < count; i++) {
        executor.execute(task);
      }
    };
  }

  private static void formatNumbers() {
    Object[] texts = new Object[200];
    Arrays.setAll(texts, i -> List.of(i, texts.length).toString());
    recent = texts;
  }

  private static void compile(Path source) {
    if (javax.tools.ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", source.toString())
        != 0) {
      throw new AssertionError("javac failed");
    }
  }

  private static void allocate(int depth, int paths) {
    if (depth == 0) {
      Object[] arrays = new Object[256];
      for (int i = 0; i < 100_000_000 / 128 / paths; i++) {
        arrays[i & 255] = new byte[112];
      }
      recent = arrays;
    } else if (depth % 11 == 0) {
      allocate(depth - 1, 2 * paths);
      allocate(depth - 1, 2 * paths);
    } else {
      allocate(depth - 1, paths);
    }
  }
}
