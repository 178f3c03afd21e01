package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pilotlight.benchmarks.workloads.Subject;
import dev.pilotlight.benchmarks.workloads.Workload;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One JVM with one profiler, and the server that it uploads to. Linux only. */
final class Contestant implements AutoCloseable {
  static final long STEP_NANOS = MILLISECONDS.toNanos(100);

  /**
   * What the process has used since it started.
   *
   * @param residentMib with its files in memory
   * @param estimatedMillis Pilotlight's own estimate of its CPU time, and 0 for the others
   * @param garbageBytes allocated on the heap by threads other than the application's
   * @param skippedSteps left out because the work was behind its schedule
   */
  record Usage(
      double processMillis,
      Map<ThreadTimes.Role, Double> threadMillis,
      double residentMib,
      long sentBytes,
      double estimatedMillis,
      double allocatedBytes,
      double garbageBytes,
      double skippedSteps) {}

  final Profiler profiler;
  final ByteSink sink = new ByteSink();
  final Child child;
  final ThreadTimes threads;

  /** Of the service's answers, in microseconds. */
  final Readings latency = new Readings();

  private int questions;

  Contestant(int jdk, Profiler profiler, Workload workload, long firstStepNanos, long periodNanos)
      throws IOException {
    this.profiler = profiler;
    child = start(jdk, profiler.flags(sink), workload, firstStepNanos, periodNanos);
    threads = new ThreadTimes(child.process());
  }

  /** With a period of 0 it works without rest. */
  static Child start(
      int jdk, List<String> flags, Workload workload, long firstStepNanos, long periodNanos)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(Benchmarks.java(jdk)));
    command.addAll(flags);
    // G1's refinement thread wakes at a rate that differs by 5 ms a second between equal JVMs.
    command.add("-XX:G1ConcRefinementThreads=0");
    command.addAll(List.of("-XX:+UseG1GC", "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-cp"));
    command.add(
        Project.ROOT.resolve("benchmarks/target/classes")
            + (workload == Workload.SERVICE ? File.pathSeparator + Project.SPRING_SERVICE : ""));
    Stream.of(Subject.class.getName(), workload, Benchmarks.folder(), firstStepNanos, periodNanos)
        .map(String::valueOf)
        .forEach(command::add);
    return new Child(command, Map.of());
  }

  Usage usage() throws IOException {
    double processMillis = child.process().info().totalCpuDuration().orElseThrow().toNanos() / 1e6;
    Map<ThreadTimes.Role, Double> threadMillis = threads.millis();
    long sentBytes = sink.bytes();
    double estimatedMillis = sink.estimatedMillis();
    double residentKib =
        Files.readAllLines(Path.of("/proc", Long.toString(child.process().pid()), "status"))
            .stream()
            .filter(line -> line.startsWith("VmRSS"))
            .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")))
            .sum();
    String question = "usage" + ++questions;
    child.tell(question);
    return new Usage(
        processMillis,
        threadMillis,
        (residentKib + memoryFileBytes() / 1024) / 1024,
        sentBytes,
        estimatedMillis,
        child.number(question + ".allocated"),
        child.number(question + ".garbage"),
        child.number(question + ".skipped"));
  }

  /** Open files in {@code /dev/shm}, which a container is charged for. */
  private double memoryFileBytes() throws IOException {
    double bytes = 0;
    for (File open :
        requireNonNull(new File("/proc/" + child.process().pid() + "/fd").listFiles())) {
      try {
        bytes +=
            Files.readSymbolicLink(open.toPath()).startsWith("/dev/shm")
                ? (double) open.length()
                : 0;
      } catch (NoSuchFileException closed) {
        // Since the folder was listed.
      }
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    try (sink) {
      child.close();
    }
  }
}
