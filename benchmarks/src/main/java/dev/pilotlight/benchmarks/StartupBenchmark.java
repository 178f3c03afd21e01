package dev.pilotlight.benchmarks;

import dev.pilotlight.harness.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What each profiler adds before {@code main}, and what starting it costs in all. */
final class StartupBenchmark {
  /** By then every agent has sent its first upload. */
  private static final int SETTLED_SECONDS = 15;

  private StartupBenchmark() {}

  /** Prints the clock, which on Linux and macOS is the parent's too, and waits to be ended. */
  public static final class Hello {
    private Hello() {}

    public static void main(String[] arguments) throws IOException {
      long nanos = System.nanoTime();
      System.out.println("main=" + nanos);
      System.in.read();
    }
  }

  static void run(Options options) throws IOException, InterruptedException {
    List<Profiler> profilers = options.profilers();
    try (ByteSink sink = new ByteSink()) {
      for (int jdk : options.jdks(17, 21, 25)) {
        Comparison comparison = new Comparison();
        for (int round = 0; round < options.number("rounds", 15); round++) {
          Map<Profiler, Double> millis = new EnumMap<>(Profiler.class);
          for (Profiler profiler : profilers) {
            millis.put(profiler, millisToMain(jdk, profiler.flags(sink)));
          }
          comparison.added("added time to main, ms", millis, value -> value);
          if (round % 5 == 0) {
            comparison.added(
                "added CPU in the first " + SETTLED_SECONDS + " s, ms",
                cpuMillis(jdk, profilers, sink),
                value -> value);
          }
        }
        System.out.println("JDK " + jdk);
        comparison.print();
      }
    }
  }

  private static double millisToMain(int jdk, List<String> flags) throws IOException {
    long launchNanos = System.nanoTime();
    try (Child child = Benchmarks.start(jdk, flags, Hello.class)) {
      return (Long.parseLong(child.text("main")) - launchNanos) / 1e6;
    }
  }

  /** The idle JVMs overlap, but each has a second to start alone. */
  private static Map<Profiler, Double> cpuMillis(int jdk, List<Profiler> profilers, ByteSink sink)
      throws IOException, InterruptedException {
    List<Child> children = new ArrayList<>();
    Map<Profiler, Double> millis = new EnumMap<>(Profiler.class);
    try {
      for (int second = 0; second < SETTLED_SECONDS + profilers.size(); second++) {
        if (second < profilers.size()) {
          children.add(Benchmarks.start(jdk, profilers.get(second).flags(sink), Hello.class));
        }
        int settled = second - SETTLED_SECONDS;
        if (settled >= 0) {
          millis.put(
              profilers.get(settled),
              children.get(settled).process().info().totalCpuDuration().orElseThrow().toNanos()
                  / 1e6);
        }
        Thread.sleep(1_000);
      }
    } finally {
      for (Child child : children) {
        child.close();
      }
    }
    return millis;
  }
}
