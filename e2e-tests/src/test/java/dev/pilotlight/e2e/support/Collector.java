package dev.pilotlight.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real OpenTelemetry Collector on loopback, run with the configuration that we ship. */
public final class Collector implements AutoCloseable {
  private final int grpcPort = Tools.freePort();
  private final int httpPort = Tools.freePort();
  private final Child process;

  /**
   * Profiles go to {@code pyroscope}, which speaks gRPC. Metrics and traces go on as OTLP, for a
   * test to read.
   */
  public Collector(Sink pyroscope, String otlpHttpUrl) throws IOException {
    this(
        pyroscope,
        otlpHttpUrl,
        "exporters::otlp_http::endpoint: " + otlpHttpUrl,
        "service::pipelines::metrics::exporters: [otlp_http]",
        "service::pipelines::traces: {receivers: [otlp], exporters: [otlp_http]}");
  }

  /** With nothing changed. */
  public static Collector forPrometheus(Sink pyroscope, String writeUrl) throws IOException {
    return new Collector(pyroscope, writeUrl, new String[0]);
  }

  private Collector(Sink pyroscope, String writeUrl, String... moreConfiguration)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Tools.program("otelcol").toString(),
                "--feature-gates=service.profilesSupport",
                "--config=" + Project.ROOT.resolve("collector-config/collector.yaml"),
                "--config=yaml:service::telemetry::metrics::level: none"));
    Stream.of(moreConfiguration).forEach(yaml -> command.add("--config=yaml:" + yaml));
    process =
        new Child(
            command,
            Map.of(
                "OTLP_GRPC_ADDRESS", "127.0.0.1:" + grpcPort,
                "OTLP_HTTP_ADDRESS", "127.0.0.1:" + httpPort,
                "PYROSCOPE_ADDRESS", "127.0.0.1:" + pyroscope.port(),
                "PROMETHEUS_WRITE_URL", writeUrl));
    process.await("the Collector start", () -> process.stderr().contains("Everything is ready"));
  }

  public String url(String protocol) {
    return "http://127.0.0.1:" + (protocol.equals("grpc") ? grpcPort : httpPort);
  }

  /** Stops it, which sends on what it has queued. */
  public void drain() {
    assertThat(process.terminate()).as(process.stderr()).isZero();
  }

  @Override
  public void close() throws IOException {
    process.close();
  }
}
