package dev.pilotlight.e2e;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pilotlight.e2e.support.Certificates;
import dev.pilotlight.e2e.support.Collector;
import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.Busy;
import dev.pilotlight.workloads.Ending;
import dev.pilotlight.workloads.Storm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeliveryTest {
  @TempDir Path folder;

  private static MockResponse status(int code) {
    return new MockResponse.Builder().code(code).body("you sent s3cret").build();
  }

  private static MockResponse grpcStatus(int code) {
    return new MockResponse.Builder()
        .addHeader("Content-Type", "application/grpc")
        .addHeader("grpc-status", code)
        .build();
  }

  private static void assertNoGap(Sink sink) {
    NavigableMap<Long, Long> windows = sink.windows("wall");
    windows
        .headMap(windows.lastKey())
        .forEach(
            (start, end) ->
                assertThat(windows.higherKey(start)).isCloseTo(end, within(5_000_000L)));
  }

  /** scripts/soak runs it for ten minutes, with the default window. */
  @Test
  void anOutageLosesNoWindow() throws Exception {
    int seconds = Integer.getInteger("outage.seconds", 8);
    int port = Tools.freePort();
    long startNanos = MILLISECONDS.toNanos(System.currentTimeMillis());
    try (Child app =
        Jvm.on(17)
            .agent(seconds < 60 ? "window=1s" : "")
            .variable("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:" + port)
            .start(Storm.class)) {
      SECONDS.sleep(seconds);
      try (Sink sink = Sink.at("http/protobuf", port)) {
        long backNanos = System.nanoTime();
        app.await("the recovery", () -> app.stderr().split("works again", -1).length == 3);
        System.out.printf(
            "delivery resumed %.1f s after an outage of %d s%n",
            (System.nanoTime() - backNanos) / 1e9, seconds);
        assertThat(System.nanoTime() - backNanos).isLessThan(SECONDS.toNanos(10));
        app.await(
            "the backlog",
            () ->
                !sink.windows("wall").isEmpty()
                    && sink.windows("wall").lastKey() > startNanos + SECONDS.toNanos(seconds));
        app.terminate();
        assertThat(sink.windows("wall").firstKey() - startNanos).isLessThan(SECONDS.toNanos(3));
        assertNoGap(sink);
        assertThat(app.stderr().lines())
            .hasSize(4)
            .filteredOn(line -> line.contains("cannot connect"))
            .hasSize(2);
      }
    }
  }

  @Test
  void retriesFollowTheSpecification() throws IOException {
    Queue<MockResponse> answers =
        new ConcurrentLinkedQueue<>(
            List.of(
                status(429).newBuilder().addHeader("Retry-After", "2").build(),
                status(503),
                status(404),
                status(404),
                status(413),
                status(500),
                new MockResponse.Builder()
                    .body(new okio.Buffer().write(new byte[] {10, 2, 8, 1}))
                    .build()));
    List<Long> times = new CopyOnWriteArrayList<>();
    try (Sink sink = Sink.http()) {
      sink.refuseWith(
          () -> {
            times.add(System.nanoTime());
            return answers.poll();
          });
      try (Child app =
          Jvm.on(25)
              .agent("window=1s")
              .sendingTo(sink)
              .variable("OTEL_EXPORTER_OTLP_HEADERS", "authorization=s3cret")
              .start(Storm.class, "--password=s3cret")) {
        app.await(
            "the recovery", () -> sink.metric("pilotlight.agent.exports", "profiles", "sent") > 0);
        app.tell("end");
        app.succeed();

        assertThat(times.get(1) - times.get(0)).isGreaterThan(SECONDS.toNanos(2));
        List<Object> bodies =
            sink.profileRequests().stream().<Object>map(request -> request.getBody()).toList();
        assertThat(bodies.subList(0, 3)).containsOnly(bodies.get(0));
        assertThat(bodies.subList(2, bodies.size())).doesNotHaveDuplicates();
        assertThat(sink.metric("pilotlight.agent.exports", "profiles", "rejected")).isEqualTo(5);
        assertThat(app.stderr().lines())
            .filteredOn(line -> line.contains("404"))
            .singleElement()
            .asString()
            .contains("profiles pipeline");
        assertThat(app.stderr()).containsOnlyOnce("works again").contains("a part of a request");
        assertThat(app.stderr() + sink.samples() + sink.points()).doesNotContain("s3cret");
      }
    }
  }

  @Test
  void everySampleThatTheEngineCountsIsDeliveredOrCountedAsDropped() throws IOException {
    Path settings = folder.resolve("settings");
    AtomicInteger requests = new AtomicInteger();
    try (Sink sink = Sink.at("grpc", 0)) {
      sink.refuseWith(
          () ->
              switch (requests.incrementAndGet()) {
                case 1 -> grpcStatus(14);
                case 3 -> grpcStatus(8);
                default -> null;
              });
      // Without wall samples, since the engine does not count the idle ones.
      try (Child app =
          Jvm.on(25)
              .agent("window=1s,profiles=cpu,alloc,lock,heap,settings.file=" + settings)
              .sendingTo(sink)
              .start(Ending.class, 600_000, "return")) {
        app.await("requests", () -> requests.get() > 4);
        Files.writeString(settings, "profiles=threads");
        app.await(
            "the engine stop",
            () ->
                sink.points("pilotlight.agent.sampling").stream()
                        .filter(point -> point.value() == 0)
                        .count()
                    > 2);
        assertThat(sink.metric("pilotlight.agent.exports", "profiles", "rejected")).isEqualTo(1);
        assertThat(sink.metric("pilotlight.agent.samples.dropped", "unreadable")).isZero();
        assertThat(
                sink.metric("pilotlight.agent.samples.sent")
                    + sink.metric("pilotlight.agent.samples.dropped"))
            .isEqualTo(sink.metric("pilotlight.agent.samples.taken"))
            .isGreaterThan(300);
      }
    }
  }

  @Test
  void requestsThatAlwaysFailDoNotBlockLaterOnes() throws IOException {
    try (Sink sink = Sink.http()) {
      sink.refuseWith(
          () -> {
            List<okio.ByteString> bodies =
                sink.profileRequests().stream().map(request -> request.getBody()).toList();
            return bodies.stream()
                    .distinct()
                    .limit(2)
                    .anyMatch(bodies.get(bodies.size() - 1)::equals)
                ? status(502)
                : null;
          });
      try (Child app = Jvm.on(17).agent("window=1s").sendingTo(sink).start(Busy.class, 0)) {
        app.await(
            "both given up",
            () -> sink.metric("pilotlight.agent.exports", "profiles", "rejected") == 2);
        assertThat(sink.samples("wall"))
            .extracting(sample -> sample.labels().get("thread.pool"))
            .containsOnly("main");
        assertThat(sink.samples("delay")).isEmpty();
      }
    }
  }

  @Test
  void aSlowCollectorDoesNotDelaySampling() throws IOException {
    try (Sink sink = Sink.http()) {
      sink.refuseWith(
          () -> {
            LockSupport.parkNanos(SECONDS.toNanos(sink.profileRequests().size() == 1 ? 4 : 0));
            return null;
          });
      try (Child app = Jvm.on(21).agent("window=1s").sendingTo(sink).start(Busy.class, 0)) {
        app.await("windows", () -> sink.windows("wall").size() > 4);
        assertThat(sink.samples("wall"))
            .allMatch(sample -> sample.durationNanos() < SECONDS.toNanos(2));
        assertNoGap(sink);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"http/protobuf, grpc", "grpc, http/protobuf"})
  void theWrongPortIsNamed(String configured, String served) throws IOException {
    try (Sink unused = Sink.behindCollector("grpc");
        Collector collector = new Collector(unused, unused.url());
        Child app =
            Jvm.on(17)
                .agent("window=1s")
                .variable("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url(served))
                .variable("OTEL_EXPORTER_OTLP_PROTOCOL", configured)
                .start(Busy.class, 0)) {
      app.await("a complaint", () -> app.stderr().endsWith("\n"));
      assertThat(app.stderr()).contains("set OTEL_EXPORTER_OTLP_PROTOCOL=" + served);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"http/protobuf", "grpc"})
  void mutualTlsWithAPrivateAuthority(String protocol) throws IOException {
    Certificates certificates = new Certificates();
    try (Sink sink =
            Sink.secure(
                protocol,
                server -> {
                  certificates.serve(server);
                  server.requireClientAuth();
                });
        Child app =
            Jvm.on(25)
                .agent("window=1s")
                .sendingTo(sink)
                .variable(
                    "OTEL_EXPORTER_OTLP_CERTIFICATE",
                    Certificates.save(
                        folder.resolve("ca.pem"), certificates.authority.certificatePem()))
                .variable(
                    "OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE",
                    Certificates.save(
                        folder.resolve("client.pem"), certificates.client.certificatePem()))
                .variable(
                    "OTEL_EXPORTER_OTLP_CLIENT_KEY",
                    Certificates.save(
                        folder.resolve("client.key"), certificates.client.privateKeyPkcs8Pem()))
                .variable("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Bearer abc")
                .start(Busy.class, 0)) {
      app.await(
          "both signals",
          () -> (sink.total("samples") > 0 && !sink.points().isEmpty()) || !app.stderr().isEmpty());
      assertThat(app.stderr()).isEmpty();
      assertThat(sink.profileRequests().get(0).getHandshake().peerCertificates())
          .contains(certificates.client.certificate());
      assertThat(sink.profileRequests().get(0).getHeaders().get("authorization"))
          .isEqualTo("Bearer abc");
    }
  }

  @Test
  void throughAnHttpProxy() throws IOException {
    String endpoint = "http://127.0.0.1:" + Tools.freePort();
    try (Sink proxy = Sink.http();
        Child app =
            Jvm.on(17)
                .agent("")
                .flags(
                    "-Dhttp.proxyHost=127.0.0.1",
                    "-Dhttp.proxyPort=" + proxy.port(),
                    "-Dhttp.nonProxyHosts=")
                .variable("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint)
                .start(Busy.class, 1_000)
                .succeed()) {
      assertThat(proxy.profileRequests().get(0).getTarget())
          .isEqualTo(endpoint + "/v1development/profiles");
    }
  }
}
