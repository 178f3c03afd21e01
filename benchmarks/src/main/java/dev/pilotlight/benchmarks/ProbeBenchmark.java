package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.api.Pilotlight;
import dev.pilotlight.api.Probe;
import java.io.IOException;
import java.util.Locale;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

/** {@code Probe.record} far over its budget, where nearly every call is sampled out. */
public class ProbeBenchmark {
  private static final Probe PROBE = Pilotlight.probe("calls", "count");

  @Benchmark
  public void record() {
    PROBE.record(100);
  }

  static void run(Options options) throws IOException, RunnerException {
    try (ByteSink sink = new ByteSink()) {
      for (int jdk : options.jdks(17, 21, 25)) {
        RunResult result =
            Jmh.run(
                Jmh.options(jdk, Profiler.PILOTLIGHT.flags(sink), ProbeBenchmark.class, "record", 3)
                    .addProfiler(GCProfiler.class));
        System.out.printf(
            Locale.ROOT,
            "JDK %d: %.1f ns a call (target 20), %.3f bytes a call with the sampled ones%n",
            jdk,
            result.getPrimaryResult().getScore(),
            requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore());
      }
    }
  }
}
