package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Collector;
import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.OrdersLoad;
import dev.pilotlight.harness.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Spring Boot service under load, through a real Collector, and into pprof files. */
class CollectorTest {
  @ParameterizedTest
  @CsvSource({"17, http/protobuf", "21, grpc", "25, http/protobuf", "25, grpc"})
  void profilesAndMetricsArrive(int jdk, String protocol, @TempDir Path files) throws IOException {
    try (Sink pyroscope = Sink.behindCollector("grpc");
        Sink prometheus = Sink.behindCollector("http/protobuf");
        Collector collector = new Collector(pyroscope, prometheus.url());
        Child service =
            Jvm.on(jdk)
                .agent("window=2s,output.dir=" + files)
                .variable("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url(protocol))
                .variable("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
                .variable("OTEL_SERVICE_NAME", "orders")
                .startJar(Project.SPRING_SERVICE)) {
      OrdersLoad.run(service, Duration.ofSeconds(4));
      service.terminate();
      collector.drain();

      assertThat(service.stderr()).doesNotContain("pilotlight");
      for (String type :
          List.of("samples", "wall", "alloc_space", "alloc_objects", "delay", "contentions")) {
        assertThat(pyroscope.total(type, "dev.pilotlight.orders.OrderController.revenue"))
            .as(type)
            .isPositive();
      }
      assertThat(pyroscope.samples())
          .allSatisfy(
              sample -> assertThat(sample.resource()).containsEntry("service.name", "orders"));
      assertThat(prometheus.points())
          .allSatisfy(
              point ->
                  assertThat(point.resource())
                      .containsAllEntriesOf(pyroscope.samples().get(0).resource()));
      assertThat(prometheus.metric("pilotlight.agent.samples.taken", "engine")).isGreaterThan(500);
      assertThat(prometheus.metric("pilotlight.agent.exports", "profiles", "sent"))
          .isGreaterThan(1);
      assertThat(prometheus.metric("pilotlight.agent.exports", "failed")).isZero();
      assertThat(prometheus.metric("pilotlight.agent.sent", "profiles")).isGreaterThan(10_000);
      assertThat(prometheus.metric("pilotlight.agent.cpu.time")).isPositive();
      assertPprofReadsEveryKind(files);
    }
  }

  private static void assertPprofReadsEveryKind(Path folder) throws IOException {
    Map<String, List<File>> byKind =
        Stream.of(folder.toFile().listFiles())
            .collect(Collectors.groupingBy(file -> file.getName().split("-", 2)[0]));
    assertThat(byKind).containsKeys("cpu", "wall", "alloc", "lock");
    for (List<File> files : byKind.values()) {
      List<String> command =
          new ArrayList<>(List.of(Tools.program("go").toString(), "tool", "pprof", "-top"));
      files.forEach(file -> command.add(file.getPath()));
      try (Child pprof = new Child(command, Map.of()).succeed()) {
        assertThat(pprof.stderr()).isEmpty();
        assertThat(pprof.stdout()).contains("Showing nodes accounting for");
        // The heap's profiles may hold nothing but the main thread's start-up.
        if (files.get(0).getName().matches("(cpu|wall|alloc|lock)-.*")) {
          assertThat(pprof.stdout()).contains("java.lang.Thread.run");
        }
      }
    }
  }
}
