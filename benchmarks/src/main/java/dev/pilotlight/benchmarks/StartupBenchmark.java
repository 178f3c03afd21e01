package dev.pilotlight.benchmarks;

import dev.pilotlight.harness.Child;
import java.io.IOException;
import java.util.List;

/** The time that each agent adds between launching the JVM and the first line of {@code main}. */
final class StartupBenchmark {
  private static final int ROUNDS = 21;

  private StartupBenchmark() {}

  /** Prints the clock, which on Linux and macOS is the parent's too. */
  public static final class Hello {
    private Hello() {}

    public static void main(String[] arguments) {
      long nanos = System.nanoTime();
      System.out.println("main=" + nanos);
    }
  }

  static void run(List<String> arguments) throws IOException {
    try (ByteSink sink = new ByteSink()) {
      for (int jdk : Benchmarks.jdks(arguments, 17, 21, 25)) {
        Readings ours = new Readings();
        Readings theirs = new Readings();
        Readings ratio = new Readings();
        for (int round = 0; round < ROUNDS; round++) {
          double bare = millisToMain(jdk, Profiler.NONE, sink);
          double pilotlight = millisToMain(jdk, Profiler.PILOTLIGHT, sink) - bare;
          double pyroscope = millisToMain(jdk, Profiler.PYROSCOPE, sink) - bare;
          ours.add(pilotlight);
          theirs.add(pyroscope);
          ratio.add(pilotlight / pyroscope);
        }
        System.out.printf(
            "JDK %d, added ms to main: Pilotlight %s, Pyroscope %s, ratio %s, target 0.2%n",
            jdk, ours.summary("%.0f"), theirs.summary("%.0f"), ratio.summary("%.2f"));
      }
    }
  }

  private static double millisToMain(int jdk, Profiler profiler, ByteSink sink) throws IOException {
    long launchNanos = System.nanoTime();
    try (Child child = Benchmarks.start(jdk, profiler.flags(sink), Hello.class).succeed()) {
      return (Long.parseLong(child.text("main")) - launchNanos) / 1e6;
    }
  }
}
