package dev.pilotlight.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.harness.Project;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one JMH method in a fork of its own. */
final class Jmh {
  private Jmh() {}

  static ChainedOptionsBuilder options(
      int jdk, List<String> flags, Class<?> type, String method, int warmUpSeconds) {
    return new OptionsBuilder()
        .include(type.getName() + "." + method + "$")
        .jvm(Benchmarks.java(jdk))
        .jvmArgs(
            Stream.concat(
                    flags.stream(),
                    Stream.of(
                        "-Xms1g",
                        "-Xmx1g",
                        "-Xmn128m",
                        jdk >= 24 ? "--sun-misc-unsafe-memory-access=allow" : "-da",
                        "-Dproject.root=" + Project.ROOT))
                .toArray(String[]::new))
        .mode(org.openjdk.jmh.annotations.Mode.AverageTime)
        .timeUnit(NANOSECONDS)
        .forks(1)
        .warmupIterations(2 * warmUpSeconds)
        .warmupTime(TimeValue.milliseconds(500))
        .measurementIterations(5)
        .measurementTime(TimeValue.milliseconds(200))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  static RunResult run(ChainedOptionsBuilder options) throws RunnerException {
    return new Runner(options.build()).runSingle();
  }

  /** The median of the iterations, in nanoseconds. */
  static double nanos(ChainedOptionsBuilder options) throws RunnerException {
    return run(options).getPrimaryResult().getStatistics().getPercentile(50);
  }
}
