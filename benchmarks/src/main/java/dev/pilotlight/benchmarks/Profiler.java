package dev.pilotlight.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.io.InputStream;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The ways to run a JVM that the benchmarks compare. */
enum Profiler {
  NONE,
  /** A second JVM without an agent. What it seems to add is the noise. */
  NOISE,
  PILOTLIGHT,
  /** With only the kinds that Pyroscope records. */
  SAME_KINDS,
  /** With those kinds, and like Pyroscope without metrics, so that the GC is not measured. */
  PROFILES_ONLY,
  /** With Pyroscope's kinds and its intervals too, and no governor to widen them. */
  SAME_INTERVALS,
  /** With the intervals that it advises. */
  PYROSCOPE,
  DATADOG,
  FLIGHT_RECORDER,
  /** With Pyroscope's kinds and intervals, into a file. */
  ASYNC_PROFILER;

  /** Parts of Datadog's agent call outside hosts, so it runs only where there is no way out. */
  static List<Profiler> runnable() throws SocketException {
    if (NetworkInterface.networkInterfaces().allMatch(link -> link.getName().equals("lo"))) {
      return List.of(values());
    }
    System.out.println("Datadog is left out: this is no network namespace with loopback alone");
    return Stream.of(values()).filter(profiler -> profiler != DATADOG).toList();
  }

  List<String> flags(ByteSink sink) throws IOException {
    Path folder = Benchmarks.folder();
    return switch (this) {
      case NONE, NOISE -> List.of();
      case PILOTLIGHT -> pilotlight("", sink);
      case SAME_KINDS -> pilotlight("profiles=cpu,alloc,lock", sink);
      case PROFILES_ONLY ->
          Stream.concat(SAME_KINDS.flags(sink).stream(), Stream.of("-Dotel.metrics.exporter=none"))
              .toList();
      case SAME_INTERVALS ->
          pilotlight("profiles=cpu,alloc,lock,alloc.interval=512k,budget.cpu=off", sink);
      case PYROSCOPE ->
          List.of(
              "-javaagent:" + Project.PYROSCOPE,
              "-Dpyroscope.application.name=bench",
              "-Dpyroscope.server.address=" + sink.url(),
              "-Dpyroscope.format=jfr",
              "-Dpyroscope.profiler.alloc=512k",
              "-Dpyroscope.profiler.lock=10ms");
      case DATADOG ->
          List.of(
              "-javaagent:" + Project.ROOT.resolve("benchmarks/target/dd-java-agent.jar"),
              "-Ddd.trace.agent.url=" + sink.url(),
              "-Ddd.dogstatsd.host=127.0.0.1",
              "-Ddd.profiling.enabled=true",
              "-Ddd.profiling.start-force-first=true",
              "-Ddd.profiling.upload.period=10",
              "-Ddd.profiling.tempdir=" + folder,
              "-Ddd.trace.enabled=false",
              "-Ddd.instrumentation.telemetry.enabled=false",
              "-Ddd.remote_configuration.enabled=false",
              "-Ddd.remote_config.enabled=false",
              "-Ddd.feature.flags.enabled=false",
              "-Ddd.crashtracking.enabled=false",
              "-Ddd.jmxfetch.enabled=false");
      case FLIGHT_RECORDER ->
          List.of(
              "-XX:StartFlightRecording=settings=profile",
              "-XX:FlightRecorderOptions=repository=" + folder);
      case ASYNC_PROFILER ->
          List.of(
              bareEngine("event=ctimer,alloc=512k,lock=10ms,loop=10s", folder.resolve("loop.jfr")));
    };
  }

  static List<String> pilotlight(String settings, ByteSink sink) {
    return List.of(Project.agentFlag(settings), "-Dotel.exporter.otlp.endpoint=" + sink.url());
  }

  /** The flag that has async-profiler alone record into a file. */
  static String bareEngine(String options, Path recording) throws IOException {
    Path library = Files.createTempFile(recording.getParent(), "libasyncProfiler", ".so");
    String platform = System.getProperty("os.arch").equals("amd64") ? "x64" : "arm64";
    try (InputStream in =
        Profiler.class.getResourceAsStream("/linux-" + platform + "/libasyncProfiler.so")) {
      Files.write(library, requireNonNull(in).readAllBytes());
    }
    return "-agentpath:" + library + "=start," + options + ",file=" + recording;
  }

  @Override
  public String toString() {
    return Options.nameOf(this);
  }
}
