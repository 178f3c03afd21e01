package dev.pilotlight.benchmarks;

import dev.pilotlight.api.Pilotlight;
import dev.pilotlight.api.ThreadCensus;
import dev.pilotlight.crowd.Crowd;
import dev.pilotlight.harness.Child;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.management.ObjectName;

/**
 * A full census beside the JDK's thread dump, and what the default profile costs beside a million
 * threads.
 */
final class CensusBenchmark {
  private CensusBenchmark() {}

  /** Takes both in turn, and prints the best time of each. */
  public static final class Race {
    private Race() {}

    public static void main(String[] arguments) throws Exception {
      int threads = Integer.parseInt(arguments[0]);
      Crowd.gather(threads);
      System.gc();
      Path file = Files.createTempFile("threads", ".txt");
      double censusSeconds = Double.MAX_VALUE;
      double dumpSeconds = Double.MAX_VALUE;
      for (int round = 0; round < (threads > 500_000 ? 1 : 3); round++) {
        long start = System.nanoTime();
        ThreadCensus census = Pilotlight.census(thread -> true, Duration.ofMinutes(3));
        System.out.println("censusBytes=" + census.toString().length());
        censusSeconds = Math.min(censusSeconds, (System.nanoTime() - start) / 1e9);
        if (!census.isComplete() || census.threadCount() < threads) {
          throw new AssertionError(census);
        }
        start = System.nanoTime();
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=HotSpotDiagnostic"),
                "dumpThreads",
                new Object[] {file + ".dump", "TEXT_PLAIN"},
                new String[] {String.class.getName(), String.class.getName()});
        dumpSeconds = Math.min(dumpSeconds, (System.nanoTime() - start) / 1e9);
        System.out.println("dumpBytes=" + Files.size(Path.of(file + ".dump")));
        Files.delete(Path.of(file + ".dump"));
      }
      Files.delete(file);
      System.out.println("census=" + censusSeconds + "\ndump=" + dumpSeconds);
    }
  }

  /** Prints the whole process's share of a core, early and late, while only the agent works. */
  public static final class Idle {
    private Idle() {}

    public static void main(String[] arguments) throws Exception {
      Crowd.gather(1_000_000);
      System.gc();
      Thread.sleep(22_000);
      System.out.println("early=" + percentOver(Duration.ofSeconds(40)));
      Thread.sleep(80_000);
      System.out.println("late=" + percentOver(Duration.ofSeconds(80)));
    }

    private static double percentOver(Duration time) throws InterruptedException {
      Duration before = cpuTime();
      Thread.sleep(time.toMillis());
      return 100.0 * (double) cpuTime().minus(before).toMillis() / (double) time.toMillis();
    }

    private static Duration cpuTime() {
      return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
  }

  static void run(Options options) throws IOException {
    try (ByteSink sink = new ByteSink()) {
      List<String> flags =
          Stream.concat(Profiler.PILOTLIGHT.flags(sink).stream(), Stream.of("-Xms8g", "-Xmx8g"))
              .toList();
      for (int jdk : options.jdks(21, 25)) {
        for (int threads : options.isQuick() ? List.of(128_000) : List.of(128_000, 2_000_000)) {
          try (Child race = Benchmarks.start(jdk, flags, Race.class, threads).succeed()) {
            System.out.printf(
                Locale.ROOT,
                "JDK %d, %,d threads: census %.2f s, dump %.2f s, %.1f times faster (target 2);"
                    + " text %,.0f times smaller (target 100)%n",
                jdk,
                threads,
                race.number("census"),
                race.number("dump"),
                race.number("dump") / race.number("census"),
                race.number("dumpBytes") / race.number("censusBytes"));
          }
        }
        if (!options.isQuick()) {
          try (Child idle = Benchmarks.start(jdk, flags, Idle.class)) {
            System.out.printf(
                Locale.ROOT,
                "JDK %d, 1,000,000 parked threads: the process uses %.2f%% of a core in the first"
                    + " minute, and %.2f%% from the third (target 1)%n",
                jdk,
                idle.number("early"),
                idle.number("late"));
          }
        }
      }
    }
  }
}
