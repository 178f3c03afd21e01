package dev.pilotlight.e2e;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.ApiServer;
import dev.pilotlight.e2e.support.Json;
import dev.pilotlight.e2e.support.Pod;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manifests and the chart, through a real API server, and then run as they came back. */
class KubernetesTest {
  private static final Path DEPLOY = Project.ROOT.resolve("deploy");
  private static final Path CHART = DEPLOY.resolve("helm/pilotlight");
  private static final String FLAG = "-javaagent:/pilotlight/pilotlight-agent.jar";
  private static final String SECURE =
      "securityContext: {runAsNonRoot: true, runAsUser: 1000, allowPrivilegeEscalation: false,"
          + " capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}";
  private static final String POD_SPEC =
      """
      {containers: [
        {name: app, image: shop, %1$s},
        {name: literal, image: shop, %1$s, env: [{name: JDK_JAVA_OPTIONS, value: -Xss2m}]},
        %2$s]}
      """;

  @TempDir static Path shared;
  private static ApiServer cluster;

  @TempDir Path folder;

  @BeforeAll
  static void installTheChart() throws IOException {
    cluster = new ApiServer(shared);
    cluster.run("helm", "install", "pilotlight", CHART, "--namespace", ApiServer.NAMESPACE);
    Path labelled = pod(shared, true, "");
    cluster.await(
        "the policy apply", () -> !cluster.admit(labelled).all("spec.initContainers.*").isEmpty());
  }

  @AfterAll
  static void stop() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
  }

  private static Path pod(Path folder, boolean labelled, String moreContainers) throws IOException {
    return Files.writeString(
        folder.resolve("pod.yaml"),
        "apiVersion: v1\nkind: Pod\nmetadata: {name: injected, labels: {pilotlight/inject: \""
            + labelled
            + "\"}}\nspec: "
            + POD_SPEC.formatted(SECURE, moreContainers));
  }

  @Test
  void aLabelledPodIsInjectedAndKeepsItsOwnValues() throws IOException {
    String more =
        """
        {name: indirect, image: shop, %1$s, env: [{name: JDK_JAVA_OPTIONS, valueFrom: {configMapKeyRef: {name: a, key: -Xss3m}}},
            {name: OTEL_RESOURCE_ATTRIBUTES, value: team=a}, {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://own"}]},
          {name: bulk, image: shop, %1$s, envFrom: [{configMapRef: {name: a}}]}\
        """
            .formatted(SECURE);
    Json pod = cluster.admit(pod(folder, true, more));
    List<Map<String, String>> variables =
        pod.all("spec.containers.*").stream()
            .map(container -> Pod.variables(pod, container))
            .toList();

    assertThat(variables)
        .extracting(each -> each.get("JDK_JAVA_OPTIONS"))
        .containsExactly(FLAG, "-Xss2m " + FLAG, "-Xss3m " + FLAG, null);
    assertThat(variables.get(3)).containsEntry("_JAVA_OPTIONS", FLAG);
    assertThat(variables.get(2).get("OTEL_RESOURCE_ATTRIBUTES"))
        .contains("k8s.container.name=indirect")
        .endsWith(",team=a");
    assertThat(variables.get(2)).doesNotContainKey("OTEL_EXPORTER_OTLP_METRICS_ENDPOINT");
    assertThat(cluster.admit(pod(folder, false, more)).toString())
        .doesNotContain("pilotlight-install", "javaagent", "OTEL_K8S");
  }

  @Test
  void theChartLeavesThePolicyOutWhereItsApiIsMissingAndKustomizeStepsIn() throws IOException {
    assertThat(cluster.run("helm", "template", CHART))
        .contains("kind: Deployment", "JvmHeapLeak", "pilotlight-memory")
        .doesNotContain("MutatingAdmissionPolicy");

    Files.writeString(
        folder.resolve("kustomization.yaml"),
        "resources: [shop.yaml]\ncomponents: ["
            + folder.relativize(DEPLOY.resolve("kustomize").normalize())
            + "]\n");
    Files.writeString(
        folder.resolve("shop.yaml"),
        "apiVersion: apps/v1\n"
            + "kind: Deployment\n"
            + "metadata: {name: shop, labels: {pilotlight/inject: \"true\"}}\n"
            + "spec:\n"
            + "  selector: {matchLabels: {a: b}}\n"
            + "  template:\n"
            + "    metadata: {name: shop-1, labels: {a: b}}\n"
            + "    spec: "
            + POD_SPEC.formatted(SECURE, "").replace("\n", " "));
    Json pod =
        cluster
            .admit(
                Files.writeString(
                    folder.resolve("all.yaml"), cluster.run("kubectl", "kustomize", folder)))
            .all("spec.template")
            .get(0);

    assertThat(pod.texts("spec.initContainers.*.name")).containsExactly("pilotlight-install");
    assertThat(pod.texts("spec.containers.*.volumeMounts.*.mountPath"))
        .containsExactly("/pilotlight", "/pilotlight");
    List<Map<String, String>> variables =
        pod.all("spec.containers.*").stream()
            .map(container -> Pod.variables(pod, container))
            .toList();
    assertThat(variables)
        .extracting(each -> each.get("JDK_JAVA_OPTIONS").strip())
        .containsExactly(FLAG, FLAG + " -Xss2m");
    assertThat(variables.get(0).get("OTEL_RESOURCE_ATTRIBUTES")).startsWith("k8s.pod.name=shop-1,");
    assertThat(variables.get(0))
        .containsEntry("OTEL_EXPORTER_OTLP_PROFILES_PROTOCOL", "http/protobuf");
  }

  @Test
  void theRestrictedLevelIsEnforcedAndTheCollectorSidecarPassesIt() throws IOException {
    cluster.admit(DEPLOY.resolve("kubernetes/collector-sidecar.yaml"));
    try (Child refused =
        cluster.start("kubectl", "run", "careless", "--image=shop", "--dry-run=server")) {
      assertThat(refused.exitCode()).isNotZero();
      assertThat(refused.stderr()).contains("PodSecurity");
    }
  }

  @ParameterizedTest
  @CsvSource({"plain, 17", "init-container, 25", "injected, 21"})
  void profilesArriveWithThePodsIdentity(String name, int jdk) throws IOException {
    Json manifest =
        cluster.admit(
            name.equals("injected")
                ? pod(folder, true, "")
                : DEPLOY.resolve("kubernetes/" + name + ".yaml"));
    try (Sink sink = Sink.http();
        Pod pod = new Pod(manifest, folder, sink.url())) {
      for (String init : manifest.texts("spec.initContainers.*.name")) {
        pod.start(init, jdk).succeed().close();
      }
      try (Child app = pod.start("app", jdk)) {
        assertProfiles(app, sink, name, 0);
        assertThat(app.stderr()).doesNotContain("[pilotlight]");
      }
    }
  }

  @Test
  void theSidecarAttachesAgainAfterARestart() throws IOException {
    try (Sink sink = Sink.http();
        Pod pod =
            new Pod(cluster.admit(DEPLOY.resolve("kubernetes/attach.yaml")), folder, sink.url())) {
      pod.start("pilotlight-install", 25).succeed().close();
      try (Child sidecar = pod.start("pilotlight", 25)) {
        for (int jdk : new int[] {17, 25}) {
          try (Child app = pod.start("app", jdk)) {
            assertProfiles(app, sink, "attach", MILLISECONDS.toNanos(System.currentTimeMillis()));
          }
        }
        assertThat(sidecar.stdout().lines()).hasSize(2);
        assertThat(sidecar.stderr()).isEmpty();
      }
    }
  }

  private static void assertProfiles(Child app, Sink sink, String podName, long afterNanos) {
    app.await(
        "profiles",
        () ->
            sink.total(
                    "samples",
                    sample -> sample.timeNanos() > afterNanos && sample.in("Catalog.search"))
                > 0);
    assertThat(sink.samples().get(0).resource())
        .containsAllEntriesOf(
            Map.of(
                "k8s.pod.name",
                podName,
                "k8s.namespace.name",
                ApiServer.NAMESPACE,
                "k8s.container.name",
                "app",
                "k8s.node.name",
                "node-1",
                "service.instance.id",
                "pilotlight." + podName + ".app"));
  }
}
