package dev.pilotlight.benchmarks;

import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;

/** A server on loopback that accepts any upload, and counts its bytes. */
final class ByteSink implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final AtomicLong bytes = new AtomicLong();

  private final Map<String, Double> gauges = new ConcurrentHashMap<>();

  private NumberDataPoint taken = NumberDataPoint.getDefaultInstance();

  ByteSink() throws IOException {
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            bytes.addAndGet(body.length);
            if (exchange.getRequestURI().getPath().equals("/v1/metrics")) {
              noteGauges(body);
            }
            exchange.sendResponseHeaders(200, -1);
          }
        });
    server.start();
  }

  private void noteGauges(byte[] gzipped) throws IOException {
    for (Metric metric :
        ExportMetricsServiceRequest.parseFrom(
                new GZIPInputStream(new ByteArrayInputStream(gzipped)))
            .getResourceMetrics(0)
            .getScopeMetrics(0)
            .getMetricsList()) {
      String name = metric.getName().replace("pilotlight.agent.", "");
      metric.getGauge().getDataPointsList().forEach(point -> gauges.put(name, point.getAsDouble()));
      if (name.equals("samples.taken")) {
        NumberDataPoint now = metric.getSum().getDataPoints(0);
        gauges.put(
            name,
            1e9
                * (double) (now.getAsInt() - taken.getAsInt())
                / (double) (now.getTimeUnixNano() - taken.getTimeUnixNano()));
        taken = now;
      }
    }
  }

  /** The latest values of Pilotlight's own gauges, and its samples a second. */
  Map<String, Double> gauges() {
    return Map.copyOf(gauges);
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  long bytes() {
    return bytes.get();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
