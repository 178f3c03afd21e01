package dev.pilotlight.benchmarks;

import dev.pilotlight.harness.Project;
import java.util.List;

/** The ways to run a JVM that the benchmarks compare. */
enum Profiler {
  NONE,
  PILOTLIGHT,
  /** With only the kinds that Pyroscope records. */
  PILOTLIGHT_SAME_KINDS,
  PYROSCOPE;

  List<String> flags(ByteSink sink) {
    return switch (this) {
      case NONE -> List.of();
      case PILOTLIGHT, PILOTLIGHT_SAME_KINDS ->
          List.of(
              Project.agentFlag(this == PILOTLIGHT ? "" : "profiles=cpu,alloc,lock"),
              "-Dotel.exporter.otlp.endpoint=" + sink.url());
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
