package dev.pilotlight.benchmarks;

import dev.pilotlight.agent.sampling.Conversion;
import dev.pilotlight.benchmarks.workloads.Workload;
import dev.pilotlight.harness.Child;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import one.convert.Arguments;
import one.convert.JfrToOtlp;
import one.jfr.JfrReader;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * One recording to uncompressed OTLP, in memory and warm, beside jfr-converter. That takes one kind
 * at a time, so each recording has only one.
 */
@State(Scope.Thread)
public class ConversionBenchmark {
  @Param("")
  public String file = "";

  private final Conversion conversion = new Conversion();
  private byte[] recording = {};

  @Setup
  public void read() throws IOException {
    recording = Files.readAllBytes(Path.of(file));
  }

  @Benchmark
  public int pilotlight() throws IOException {
    return conversion.toOtlp(recording);
  }

  @Benchmark
  public int converter() throws IOException {
    Arguments arguments =
        file.endsWith("alloc.jfr") ? new Arguments("--alloc", "--total") : new Arguments("--cpu");
    JfrToOtlp converter = new JfrToOtlp(new JfrReader(ByteBuffer.wrap(recording)), arguments);
    converter.convert();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    converter.dump(out);
    return out.size();
  }

  static void run(Options options) throws Exception {
    for (int jdk : options.jdks(17, 25)) {
      for (Workload workload : List.of(Workload.JAVAC, Workload.ALLOCATION)) {
        for (String events : List.of("event=ctimer", "alloc=512k")) {
          Path file =
              Benchmarks.folder().resolve(events.startsWith("alloc") ? "alloc.jfr" : "cpu.jfr");
          try (Child child =
              Contestant.start(
                  jdk,
                  List.of(Profiler.bareEngine(events, file)),
                  workload,
                  System.nanoTime(),
                  0)) {
            Thread.sleep(10_000);
            child.terminate();
          }
          double ours = millis(jdk, "pilotlight", file);
          double theirs = millis(jdk, "converter", file);
          System.out.printf(
              Locale.ROOT,
              "JDK %d, %s, %s, %d kB: Pilotlight %.2f ms, jfr-converter %.2f ms, %.1f times faster"
                  + " (target 2)%n",
              jdk,
              Options.nameOf(workload),
              file.getFileName(),
              Files.size(file) / 1_000,
              ours,
              theirs,
              theirs / ours);
        }
      }
    }
  }

  private static double millis(int jdk, String method, Path file) throws Exception {
    return Jmh.nanos(
            Jmh.options(jdk, List.of(), ConversionBenchmark.class, method, 3)
                .param("file", file.toString()))
        / 1e6;
  }
}
