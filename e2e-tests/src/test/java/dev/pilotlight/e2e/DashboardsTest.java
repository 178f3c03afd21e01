package dev.pilotlight.e2e;

import static dev.pilotlight.e2e.support.Tools.assertClose;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Collector;
import dev.pilotlight.e2e.support.Json;
import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import dev.pilotlight.workloads.HeapChurn;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DashboardsTest {
  private static final Path DEPLOY = Project.ROOT.resolve("deploy");
  private static final List<File> DASHBOARDS =
      List.of(DEPLOY.resolve("helm/pilotlight/files/dashboards").toFile().listFiles());
  private static final List<String> SERVICES = List.of("alone", "traced");
  private static final double MIB = 1 << 20;

  @TempDir Path folder;

  @Test
  void theyPassGrafanasSchema() throws IOException {
    List<Object> command =
        new ArrayList<>(
            List.of(
                Tools.program("go"),
                "run",
                "-C",
                Project.ROOT.resolve("e2e-tests/dashboard-schema"),
                "."));
    command.addAll(DASHBOARDS);
    command.add(
        Files.writeString(
            folder.resolve("wrong.json"),
            Files.readString(DASHBOARDS.get(0).toPath()).replace("gridPos", "position")));
    try (Child check = new Child(command.stream().map(String::valueOf).toList(), Map.of())) {
      assertThat(check.exitCode()).isNotZero();
      assertThat(check.stdout().lines().filter(line -> line.endsWith("is valid")))
          .as(check.toString())
          .hasSameSizeAs(DASHBOARDS);
    }
  }

  @Test
  void eachAlertFiresWhenItShouldAndOnlyThen() throws IOException {
    assertThat(
            Child.output(
                Tools.program("promtool"),
                "test",
                "rules",
                Project.ROOT.resolve("e2e-tests/src/test/resources/alerts-test.yaml")))
        .contains("SUCCESS");
  }

  @Test
  void theComposeFileIsValidAndOnLoopback() throws IOException {
    Json compose =
        Json.parse(
            Child.output(
                Tools.program("docker-compose"),
                "--file",
                DEPLOY.resolve("compose/compose.yaml"),
                "config",
                "--format",
                "json"));
    for (String service : List.of("collector", "pyroscope", "prometheus", "grafana")) {
      assertThat(compose.texts("services." + service + ".ports.*.host_ip"))
          .containsOnly("127.0.0.1");
      assertThat(compose.texts("services." + service + ".volumes.*.source"))
          .isNotEmpty()
          .allMatch(file -> new File(file).exists());
    }
  }

  @Test
  void everyQueryHasItsAnswer() throws IOException {
    String prometheusUrl = "http://127.0.0.1:" + Tools.freePort();
    try (Child prometheus =
            new Child(
                List.of(
                    Tools.program("prometheus").toString(),
                    "--config.file=" + DEPLOY.resolve("compose/prometheus.yaml"),
                    "--storage.tsdb.path=" + folder,
                    "--web.listen-address=" + URI.create(prometheusUrl).getAuthority(),
                    "--web.enable-remote-write-receiver"),
                Map.of());
        Sink pyroscope = Sink.behindCollector("grpc");
        Collector collector = Collector.forPrometheus(pyroscope, prometheusUrl + "/api/v1/write");
        Child alone = leak(Jvm.on(25), "alone", collector);
        Child traced =
            leak(Jvm.on(25).flags("-javaagent:" + Project.OTEL_AGENT), "traced", collector)) {
      traced.await(
          "both leak trends",
          () -> query(prometheusUrl, "pilotlight_gc_live_set_growth_bytes_per_second").size() == 2);

      List<Json> panels =
          DASHBOARDS.stream().flatMap(file -> read(file).all("panels.*").stream()).toList();
      for (String service : SERVICES) {
        Map<String, Double> answers = new HashMap<>();
        for (Json panel : panels) {
          for (Json target :
              panel.all("targets.*").stream()
                  .filter(each -> !each.text("expr").isEmpty())
                  .toList()) {
            String expression =
                target
                    .text("expr")
                    .replace("$service", service)
                    .replace("$instance", ".*")
                    .replace("$__rate_interval", "20s");
            List<Double> values =
                query(
                    prometheusUrl,
                    expression.startsWith("pilotlight_gc_live_set_bytes{")
                        ? newestOf(expression)
                        : expression);
            assertThat(values).as(expression).isNotEmpty();
            answers.put(
                panel.text("title") + target.text("refId"),
                values.stream().filter(Double::isFinite).mapToDouble(value -> value).sum());
          }
        }
        assertClose(
            service + " allocation", answers.get("Allocation against promotionA"), 101 * MIB, 15);
        assertClose(service + " leak", answers.get("Is it leaking?A"), MIB, 25);
        assertClose(service + " virtual threads", answers.get("Virtual threadsA"), 100, 1);
        assertThat(answers.get("How much of the heap is alive?A"))
            .isBetween(240 * MIB, answers.get("How much of the heap is alive?B"));
        assertThat(answers.get("Is it sampling?A")).isEqualTo(1);
        assertThat(typesInPyroscope(pyroscope, service))
            .containsAll(
                panels.stream()
                    .flatMap(panel -> panel.texts("targets.*.profileTypeId").stream())
                    .toList());
      }
      System.out.println(
          "series in Prometheus for one agent: " + query(prometheusUrl, "count({job='alone'})"));
    }
  }

  /** When the quality changes, Prometheus keeps the earlier one's series for five minutes. */
  private static String newestOf(String selector) {
    return selector
        + " and timestamp("
        + selector
        + ") == scalar(max(timestamp("
        + selector
        + ")))";
  }

  private static Child leak(Jvm jvm, String service, Collector collector) throws IOException {
    return jvm.agent("window=1s")
        .variable("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url("http/protobuf"))
        .variable("OTEL_SERVICE_NAME", service)
        .variable("OTEL_METRIC_EXPORT_INTERVAL", 1_000)
        .variable("OTEL_LOGS_EXPORTER", "none")
        .variable("OTEL_TRACES_EXPORTER", "none")
        .flags(
            "-XX:+UseG1GC -XX:-G1UseAdaptiveIHOP -Xms440m -Xmx440m -Xmn48m -Dretained=220 -Dgarbage=100 -Dleak=1 -Dseconds=150 -Dcrowd=100"
                .split(" "))
        .start(HeapChurn.class);
  }

  /**
   * By Pyroscope's rules for OTLP, which never read a forwarded resource, and then by our
   * relabelling.
   */
  private static Set<String> typesInPyroscope(Sink pyroscope, String service) throws IOException {
    Map<String, String> renamed =
        Pattern.compile("regex: (\\w+), target_label: __name__, replacement: (\\w+)")
            .matcher(Files.readString(DEPLOY.resolve("compose/pyroscope.yaml")))
            .results()
            .collect(Collectors.toMap(rule -> rule.group(1), rule -> rule.group(2)));
    return pyroscope.samples().stream()
        .filter(sample -> sample.resource().get("service.name").equals(service))
        .map(
            sample -> {
              String name = sample.periodType().split(":", 2)[0];
              return sample.type().equals("samples")
                      && sample.periodType().equals("cpu:nanoseconds")
                  ? "process_cpu:cpu:nanoseconds:cpu:nanoseconds"
                  : String.join(
                      ":",
                      renamed.getOrDefault(name, name),
                      sample.type(),
                      sample.unit(),
                      sample.periodType());
            })
        .collect(Collectors.toSet());
  }

  private static List<Double> query(String prometheusUrl, String expression) {
    try (InputStream in =
        URI.create(prometheusUrl + "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
            .toURL()
            .openStream()) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(30));
      return Json.parse(new String(in.readAllBytes(), UTF_8)).all("data.result.*").stream()
          .map(series -> Double.valueOf(series.texts("value.*").get(1)))
          .toList();
    } catch (IOException notUpYet) {
      return List.of();
    }
  }

  private static Json read(File file) {
    try {
      return Json.parse(Files.readString(file.toPath()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
