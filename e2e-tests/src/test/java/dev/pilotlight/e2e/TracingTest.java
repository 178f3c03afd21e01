package dev.pilotlight.e2e;

import static dev.pilotlight.e2e.support.Tools.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Collector;
import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Point;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.exporter.contract.Decoded;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.OrdersLoad;
import dev.pilotlight.harness.Project;
import dev.pilotlight.workloads.Traced;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracingTest {
  private static final String HANDLER = "OrderController.revenue";
  private static final String ROUTE = "GET /revenue/{customer}";

  @ParameterizedTest
  @CsvSource({"17, platform, 0.99", "25, platform, 0.99", "21, virtual, 0.95", "25, virtual, 0.95"})
  void samplesFollowTheirTraceFromThreadToThread(int jdk, String threads, double minRight)
      throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking,window=2s,lock.interval=1ms")
                .sendingTo(sink)
                .withTestLibraries()
                // The stack is the truth here, and the JIT's records can mix up two methods that it
                // has inlined side by side.
                .flags(
                    "-XX:CompileCommand=quiet",
                    "-XX:CompileCommand=dontinline,*Traced::apples",
                    "-XX:CompileCommand=dontinline,*Traced::pears")
                .start(Traced.class, threads)
                .succeed()) {
      for (String name : List.of("apples", "pears")) {
        String link = app.text(name);
        assertThat(app.text(name + ".attributes"))
            .contains("pyroscope.profile.id=\"" + link.substring(32));
        for (String type :
            jdk == 25 && threads.equals("virtual")
                ? List.of("samples", "alloc_space", "steps")
                : List.of("samples", "wall", "alloc_space", "delay", "steps")) {
          double all = sink.total(type, "Traced." + name);
          double right =
              sink.total(
                      type,
                      sample ->
                          sample.in("Traced." + name)
                              && link.equals(sample.traceId() + sample.spanId()))
                  / all;
          double unlinked =
              sink.total(type, sample -> sample.in("Traced." + name) && sample.traceId().isEmpty())
                  / all;
          System.out.printf(
              "%d %s %s %s: right %.4f, wrong %.4f%n",
              jdk, threads, name, type, right, 1 - right - unlinked);
          assertThat(right).as(type).isGreaterThanOrEqualTo(minRight);
          assertThat(1 - right - unlinked).as(type).isLessThanOrEqualTo(0.001);
        }
        assertThat(sink.samples())
            .filteredOn(sample -> link.endsWith(sample.spanId()) && !sample.spanId().isEmpty())
            .extracting(sample -> sample.labels().get("endpoint"))
            .contains("[unfinished]")
            .isSubsetOf("[unfinished]", "GET /" + name);
      }
      assertThat(sink.samples("samples"))
          .filteredOn(sample -> sample.in("Traced.apples") && sample.in(".spin"))
          .allSatisfy(
              sample ->
                  assertThat(sample.labels())
                      .containsEntry("fruit", "apple")
                      .containsEntry("tenant", "acme"));
      assertThat(sink.samples("samples"))
          .filteredOn(sample -> sample.in("Traced.pears"))
          .noneMatch(sample -> sample.labels().containsKey("fruit"));
      if (threads.equals("virtual")) {
        assertThat(sink.samples("wall"))
            .filteredOn(sample -> sample.in(".awaitDatabase"))
            .isNotEmpty()
            .noneMatch(sample -> sample.traceId().isEmpty());
      }
      assertThat(app.stderr()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"17, false, '', 1.0", "25, true, checkout, 0.01"})
  void besideTheOpenTelemetryAgentThroughARealCollector(
      int jdk, boolean oursFirst, String serviceName, double sampledShare) throws IOException {
    List<String> agents =
        List.of(Project.agentFlag("window=2s"), "-javaagent:" + Project.OTEL_AGENT);
    try (Sink pyroscope = Sink.behindCollector("grpc");
        Sink backend = Sink.behindCollector("http/protobuf");
        Collector collector = new Collector(pyroscope, backend.url());
        Child service =
            Jvm.on(jdk)
                .flags(agents.get(oursFirst ? 0 : 1), agents.get(oursFirst ? 1 : 0))
                .variable("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url("http/protobuf"))
                .variable("OTEL_SERVICE_NAME", serviceName)
                .variable(
                    "OTEL_RESOURCE_ATTRIBUTES",
                    serviceName.isEmpty() ? "" : "service.instance.id=pod-1")
                .variable("OTEL_LOGS_EXPORTER", "none")
                .variable("OTEL_METRIC_EXPORT_INTERVAL", 500)
                .variable("OTEL_TRACES_SAMPLER", "traceidratio")
                .variable("OTEL_TRACES_SAMPLER_ARG", sampledShare)
                .variable("OTEL_BSP_MAX_QUEUE_SIZE", 200_000)
                .variable("OTEL_BSP_SCHEDULE_DELAY", 200)
                .startJar(Project.SPRING_SERVICE)) {
      OrdersLoad.run(service, Duration.ofSeconds(8));
      service.terminate();
      collector.drain();

      var spans =
          backend.spans().stream()
              .flatMap(resource -> resource.getScopeSpansList().stream())
              .flatMap(scope -> scope.getSpansList().stream())
              .toList();
      Map<String, String> rootNames = new HashMap<>();
      for (var span : spans) {
        Map<String, String> attributes = Point.asMap(span.getAttributesList());
        assertThat(attributes.values())
            .as("our own exports")
            .noneMatch(value -> value.contains("/v1development/") || value.contains("/v1/metrics"));
        if (span.getParentSpanId().isEmpty()) {
          String spanId = HexFormat.of().formatHex(span.getSpanId().toByteArray());
          assertThat(attributes).containsEntry("pyroscope.profile.id", spanId);
          rootNames.put(
              HexFormat.of().formatHex(span.getTraceId().toByteArray()) + spanId, span.getName());
        }
      }
      assertThat(pyroscope.samples())
          .filteredOn(sample -> !sample.traceId().isEmpty())
          .isNotEmpty()
          .allSatisfy(
              sample -> {
                assertThat(rootNames).containsKey(sample.traceId() + sample.spanId());
                assertThat(sample.labels().get("endpoint"))
                    .isIn(rootNames.get(sample.traceId() + sample.spanId()), "[unfinished]");
              });
      double inHandler = pyroscope.total("samples", HANDLER);
      assertThat(
              pyroscope.total(
                  "samples",
                  sample ->
                      sample.in(HANDLER)
                          && (sampledShare == 1 ? ROUTE : "[unsampled trace]")
                              .equals(sample.labels().get("endpoint"))))
          .isGreaterThan(0.8 * inHandler);
      // Listed second, we start only after the other agent has used some CPU time.
      if (oursFirst) {
        assertClose(
            "CPU with " + sampledShare + " of traces sampled",
            pyroscope.total("samples"),
            1e9 * backend.metric("jvm.cpu.time"),
            10);
      }

      Map<String, String> ofTracer =
          Point.asMap(backend.spans().get(0).getResource().getAttributesList());
      ofTracer.keySet().retainAll(Set.of("service.name", "service.instance.id"));
      assertThat(ofTracer).hasSize(2);
      assertThat(pyroscope.samples().stream().map(Decoded::resource).distinct())
          .allSatisfy(resource -> assertThat(resource).containsAllEntriesOf(ofTracer));
      assertThat(backend.points().stream().map(Point::resource).distinct())
          .allSatisfy(resource -> assertThat(resource).containsAllEntriesOf(ofTracer));
      assertThat(backend.points("jvm.memory.used"))
          .isNotEmpty()
          .noneMatch(point -> point.resource().get("scope").equals("dev.pilotlight"));
      assertThat(service.stderr()).doesNotContain("[pilotlight]");
    }
  }

  @Test
  void withTheSdkAsALibraryInASpringBootJar() throws IOException {
    try (Sink sink = Sink.http();
        Child service =
            Jvm.on(21)
                .agent("window=2s")
                .sendingTo(sink)
                .startJar(
                    Project.SPRING_SERVICE,
                    "--orders.sdk-tracing=true",
                    "--spring.threads.virtual.enabled=true")) {
      OrdersLoad.run(service, Duration.ofSeconds(4));
      service.terminate();
      assertThat(
              sink.total(
                  "samples",
                  sample ->
                      sample.in(HANDLER)
                          && ROUTE.equals(sample.labels().get("endpoint"))
                          && !sample.spanId().isEmpty()))
          .isGreaterThan(0.7 * sink.total("samples", HANDLER));
      assertThat(sink.latest("samples").get(0).resource())
          .containsEntry("service.name", "orders-by-sdk");
    }
  }

  @Test
  void labelsFollowVirtualThreadsWithoutSpanLinks() throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(25)
                .agent("start=blocking,span.links=false")
                .sendingTo(sink)
                .withTestLibraries()
                .start(Traced.class, "virtual")
                .succeed()) {
      assertThat(sink.samples()).allMatch(sample -> sample.traceId().isEmpty());
      // The carriers are hooked at the first tick after a label is used.
      assertThat(
              sink.total(
                  "samples",
                  sample ->
                      sample.in("Traced.apples") && "apple".equals(sample.labels().get("fruit"))))
          .isGreaterThan(0.6 * sink.total("samples", "Traced.apples"));
    }
  }

  @Test
  void aMillionNamesAreFoldedAndCounted() throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(21)
                .agent("start=blocking,window=1s")
                .sendingTo(sink)
                .withTestLibraries()
                .start(Traced.class, "many")
                .succeed()) {
      assertClose("steps under a million names", sink.total("steps"), 1e6, 10);
      assertThat(sink.samples().stream().map(sample -> sample.labels().get("endpoint")).distinct())
          .hasSizeLessThan(105)
          .contains("other");
      assertThat(sink.samples().stream().map(sample -> sample.labels().get("user")).distinct())
          .hasSizeLessThan(53)
          .contains("other");
      assertThat(
              sink.samples().stream()
                  .flatMap(sample -> sample.labels().keySet().stream())
                  .distinct())
          .hasSizeLessThan(22);
      assertThat(sink.metric("pilotlight.agent.samples.folded", "endpoints")).isPositive();
      assertThat(app.number("heapGrowth")).isLessThan(5 << 20);
    }
  }
}
