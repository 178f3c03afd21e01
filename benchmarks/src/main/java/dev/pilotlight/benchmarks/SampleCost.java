package dev.pilotlight.benchmarks;

import dev.pilotlight.benchmarks.workloads.Workload;
import dev.pilotlight.harness.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import one.profiler.AsyncProfiler;

/**
 * What one of the engine's samples costs the sampled thread. One JVM switches dense sampling on and
 * off, so the noise between JVMs stays out. Sparse samples find colder caches, and cost more.
 */
public record SampleCost(double allocationMicros, double signalMicros) {
  private static final List<String> MODES = List.of("", "alloc=64k", "wall=500us,nobatch,filter");
  private static final int WARM_UP_ROUNDS = 15;
  private static final int ROUNDS = 15;

  static SampleCost of(int jdk, Workload workload) {
    try (Child child =
        Benchmarks.start(
            jdk,
            List.of("-Xms256m", "-Xmx256m"),
            SampleCost.class,
            workload,
            Benchmarks.folder())) {
      return new SampleCost(child.number("mode1"), child.number("mode2"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Runnable step = Workload.valueOf(arguments[0]).prepare(Path.of(arguments[1]));
    AsyncProfiler engine = AsyncProfiler.getInstance();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    List<Readings> micros = Stream.generate(Readings::new).limit(MODES.size()).toList();
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      long bareNanos = 0;
      for (int mode = 0; mode < MODES.size(); mode++) {
        if (mode > 0) {
          engine.execute("start,file=" + arguments[1] + "/dense.jfr," + MODES.get(mode));
          engine.addThread(Thread.currentThread());
        }
        long startNanos = threads.getCurrentThreadCpuTime();
        IntStream.range(0, 20).forEach(i -> step.run());
        long nanos = threads.getCurrentThreadCpuTime() - startNanos;
        if (mode == 0) {
          bareNanos = nanos;
        } else {
          if (round >= 0) {
            micros.get(mode).add((nanos - bareNanos) / 1e3 / (double) engine.getSamples());
          }
          engine.stop();
        }
      }
    }
    System.out.println("mode1=" + micros.get(1).median());
    System.out.println("mode2=" + micros.get(2).median());
  }
}
