package dev.pilotlight.benchmarks;

import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.Metric;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.zip.GZIPInputStream;

/** A server on loopback that accepts any upload, and counts its bytes. */
final class ByteSink implements AutoCloseable {
  private static final int WINDOW_MILLIS = 10_000;

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final AtomicLong bytes = new AtomicLong();

  private final Map<String, Double> gauges = new ConcurrentHashMap<>();

  private final DoubleAdder estimatedMillis = new DoubleAdder();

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
      if (name.equals("cpu.cost")) {
        estimatedMillis.add(WINDOW_MILLIS * metric.getGauge().getDataPoints(0).getAsDouble());
      }
    }
  }

  /** Pilotlight's own estimate of its CPU time so far. */
  double estimatedMillis() {
    return estimatedMillis.sum();
  }

  /** The latest values of Pilotlight's own gauges. */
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
