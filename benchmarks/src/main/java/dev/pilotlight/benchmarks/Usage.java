package dev.pilotlight.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a process has used so far, by Linux's account.
 *
 * @param threadMillis CPU time, by the thread's name without its digits
 */
record Usage(
    double cpuMillis, Map<String, Double> threadMillis, double residentMib, long sentBytes) {
  static Usage of(Process process, ByteSink sink) throws IOException {
    Path folder = Path.of("/proc", Long.toString(process.pid()));
    Map<String, Double> threadMillis = new HashMap<>();
    try (Stream<Path> threads = Files.list(folder.resolve("task"))) {
      for (Path thread : threads.toList()) {
        try {
          threadMillis.merge(
              Files.readString(thread.resolve("comm")).replaceAll("\\d", ""),
              Double.parseDouble(Files.readString(thread.resolve("schedstat")).split(" ", 2)[0])
                  / 1e6,
              Double::sum);
        } catch (NoSuchFileException ended) {
          // Its time is still in the process's.
        }
      }
    }
    return new Usage(
        process.info().totalCpuDuration().orElseThrow().toNanos() / 1e6,
        threadMillis,
        Files.readAllLines(folder.resolve("status")).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")))
                .sum()
            / 1024,
        sink.bytes());
  }

  double millisOfThreadsOtherThan(Set<String> names) {
    return threadMillis.entrySet().stream()
        .filter(thread -> !names.contains(thread.getKey()))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }
}
