package dev.pilotlight.benchmarks;

import dev.pilotlight.harness.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What the marking table adds to G1's Remark and Cleanup pauses, on a heap of 8 GB. */
final class G1LogBenchmark {
  private static final Pattern PAUSE = Pattern.compile("Pause (Remark|Cleanup) .* ([\\d.]+)ms");

  private G1LogBenchmark() {}

  /** Holds 3 GB, and asks for a concurrent cycle each time that the agent is ready to log one. */
  public static final class BigHeap {
    private static final Object[] RETAINED = new Object[48 << 10];

    private BigHeap() {}

    public static void main(String[] arguments) throws InterruptedException {
      Arrays.setAll(RETAINED, i -> new byte[64 << 10]);
      System.out.println("loaded");
      for (int cycle = 0; cycle < Integer.parseInt(arguments[0]); cycle++) {
        Thread.sleep(7_200);
        System.gc();
      }
    }
  }

  static void run(Options options) throws IOException {
    try (ByteSink sink = new ByteSink()) {
      for (int jdk : options.jdks(17, 25)) {
        for (String log : List.of("light", "marking")) {
          List<String> flags = new ArrayList<>(Profiler.PILOTLIGHT.flags(sink));
          flags.addAll(
              List.of(
                  "-Dpilotlight.window=1s",
                  "-Dpilotlight.gc.log=" + log,
                  "-XX:+UseG1GC",
                  "-Xms8g",
                  "-Xmx8g",
                  "-XX:+ExplicitGCInvokesConcurrent",
                  "-Xlog:gc"));
          try (Child child = Benchmarks.start(jdk, flags, BigHeap.class, 3).succeed()) {
            Map<String, Readings> pauses = new TreeMap<>();
            PAUSE
                .matcher(child.stdout().split("loaded", 2)[1])
                .results()
                .forEach(
                    pause ->
                        pauses
                            .computeIfAbsent(pause.group(1), name -> new Readings())
                            .add(Double.parseDouble(pause.group(2))));
            pauses.forEach(
                (name, millis) ->
                    System.out.printf(
                        "JDK %d, gc.log=%s, %s: %s ms%n", jdk, log, name, millis.summary("%.1f")));
          }
        }
      }
    }
  }
}
