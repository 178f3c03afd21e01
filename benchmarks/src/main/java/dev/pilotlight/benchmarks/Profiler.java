package dev.pilotlight.benchmarks;

import dev.pilotlight.harness.Project;
import java.util.List;

/** The ways to run a JVM that the benchmarks compare. */
enum Profiler {
  NONE,
  PILOTLIGHT,
  PYROSCOPE;

  List<String> flags(ByteSink sink) {
    return switch (this) {
      case NONE -> List.of();
      case PILOTLIGHT ->
          List.of(Project.agentFlag(""), "-Dotel.exporter.otlp.endpoint=" + sink.url());
      // With the intervals that Pyroscope advises.
      case PYROSCOPE ->
          List.of(
              "-javaagent:" + Project.PYROSCOPE,
              "-Dpyroscope.application.name=bench",
              "-Dpyroscope.server.address=" + sink.url(),
              "-Dpyroscope.format=jfr",
              "-Dpyroscope.profiler.alloc=512k",
              "-Dpyroscope.profiler.lock=10ms");
    };
  }
}
