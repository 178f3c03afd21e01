package dev.pilotlight.e2e.support;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.exporter.contract.Contract;
import dev.pilotlight.exporter.contract.Decoded;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.Headers;
import okhttp3.Protocol;
import okio.Buffer;

/**
 * An OTLP receiver on loopback that holds every request to the contract. Closing it reports any
 * breach.
 */
public final class Sink implements AutoCloseable {
  private final MockWebServer server = new MockWebServer();
  private final boolean grpc;
  private final boolean behindCollector;
  private final boolean secure;
  private final Queue<Decoded> samples = new ConcurrentLinkedQueue<>();
  private final Queue<Point> points = new ConcurrentLinkedQueue<>();
  private final Queue<ResourceSpans> spans = new ConcurrentLinkedQueue<>();
  private final Queue<RecordedRequest> profileRequests = new ConcurrentLinkedQueue<>();
  private final Queue<Throwable> breaches = new ConcurrentLinkedQueue<>();
  private volatile Supplier<MockResponse> refusal = () -> null;

  private Sink(boolean grpc, boolean behindCollector, int port, Consumer<MockWebServer> tls)
      throws IOException {
    this.grpc = grpc;
    this.behindCollector = behindCollector;
    this.secure = tls != null;
    if (secure) {
      tls.accept(server);
    } else if (grpc) {
      server.setProtocols(List.of(Protocol.H2_PRIOR_KNOWLEDGE));
    }
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return answer(request);
          }
        });
    server.start(InetAddress.getLoopbackAddress(), port);
  }

  public static Sink http() throws IOException {
    return at("http/protobuf", 0);
  }

  public static Sink at(String protocol, int port) throws IOException {
    return new Sink(protocol.equals("grpc"), false, port, null);
  }

  public static Sink secure(String protocol, Consumer<MockWebServer> tls) throws IOException {
    return new Sink(protocol.equals("grpc"), false, 0, tls);
  }

  public static Sink behindCollector(String protocol) throws IOException {
    return new Sink(protocol.equals("grpc"), true, 0, null);
  }

  /**
   * Answers profile requests with what {@code answers} gives, and takes them when it gives null.
   */
  public void refuseWith(Supplier<MockResponse> answers) {
    refusal = answers;
  }

  private MockResponse answer(RecordedRequest request) {
    try {
      byte[] body = request.getBody() == null ? new byte[0] : body(request);
      String path = request.getUrl().encodedPath();
      if (path.contains("profiles")) {
        var profiles =
            behindCollector
                ? Contract.checkForwarded(body)
                : Contract.check(
                    body, request.getHeaders().values("OTLP-Profiles-Development-Version"));
        profileRequests.add(request);
        MockResponse refused = refusal.get();
        if (refused != null) {
          return refused;
        }
        samples.addAll(Decoded.all(profiles));
      } else if (path.contains("metrics")) {
        points.addAll(Point.all(ExportMetricsServiceRequest.parseFrom(body)));
      } else if (path.contains("trace")) {
        spans.addAll(ExportTraceServiceRequest.parseFrom(body).getResourceSpansList());
      }
    } catch (IOException | RuntimeException | AssertionError e) {
      breaches.add(e);
    }
    MockResponse.Builder accepted =
        new MockResponse.Builder()
            .addHeader("Content-Type", grpc ? "application/grpc" : "application/x-protobuf");
    return grpc
        ? accepted
            .body(new Buffer().write(new byte[5]))
            .trailers(Headers.of("grpc-status", "0"))
            .build()
        : accepted.build();
  }

  private byte[] body(RecordedRequest request) throws IOException {
    byte[] sent = request.getBody().toByteArray();
    InputStream body =
        grpc
            ? new ByteArrayInputStream(sent, 5, ByteBuffer.wrap(sent).getInt(1))
            : new ByteArrayInputStream(sent);
    boolean gzip =
        grpc ? sent[0] == 1 : "gzip".equals(request.getHeaders().get("Content-Encoding"));
    return (gzip ? new GZIPInputStream(body) : body).readAllBytes();
  }

  /** Keeps a long run from filling the heap. */
  public void forgetProfiles() {
    samples.clear();
    profileRequests.clear();
    try {
      while (server.takeRequest(0, SECONDS) != null) {
        Thread.onSpinWait();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Of any kind. */
  public int requestCount() {
    return server.getRequestCount();
  }

  public int port() {
    return server.getPort();
  }

  public String url() {
    return (secure ? "https" : "http") + "://127.0.0.1:" + port();
  }

  public String protocol() {
    return grpc ? "grpc" : "http/protobuf";
  }

  /** Refused ones too. */
  public List<RecordedRequest> profileRequests() {
    return List.copyOf(profileRequests);
  }

  public List<Decoded> samples() {
    return List.copyOf(samples);
  }

  public List<Decoded> samples(String type) {
    return samples.stream().filter(sample -> sample.type().equals(type)).toList();
  }

  /** The samples of the latest profile of a type. */
  public List<Decoded> latest(String type) {
    long time = samples(type).stream().mapToLong(Decoded::timeNanos).max().orElse(0);
    return samples(type).stream().filter(sample -> sample.timeNanos() == time).toList();
  }

  /** The start and end of each window, in order. */
  public NavigableMap<Long, Long> windows(String type) {
    NavigableMap<Long, Long> windows = new TreeMap<>();
    samples(type)
        .forEach(
            sample -> windows.put(sample.timeNanos(), sample.timeNanos() + sample.durationNanos()));
    return windows;
  }

  public double total(String type, Predicate<Decoded> wanted) {
    return samples(type).stream().filter(wanted).mapToDouble(Decoded::amount).sum();
  }

  /** The total in and under the function whose name ends with {@code function}. */
  public double total(String type, String function) {
    return total(type, sample -> sample.in(function));
  }

  public double total(String type) {
    return total(type, sample -> true);
  }

  public List<Point> points() {
    return List.copyOf(points);
  }

  public List<Point> points(String name) {
    return points.stream().filter(point -> point.name().equals(name)).toList();
  }

  /**
   * The latest sum over the series that have all these attribute values, or NaN if there is none.
   */
  public double metric(String name, String... attributeValues) {
    long time = points(name).stream().mapToLong(Point::timeNanos).max().orElse(0);
    return points(name).stream()
        .filter(
            point ->
                point.timeNanos() == time
                    && point.attributes().values().containsAll(List.of(attributeValues)))
        .mapToDouble(Point::value)
        .reduce(Double::sum)
        .orElse(Double.NaN);
  }

  public List<ResourceSpans> spans() {
    return List.copyOf(spans);
  }

  @Override
  public void close() {
    server.close();
    assertThat(breaches).isEmpty();
  }
}
