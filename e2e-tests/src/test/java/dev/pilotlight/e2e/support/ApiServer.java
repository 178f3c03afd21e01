package dev.pilotlight.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.harness.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import okhttp3.tls.HeldCertificate;

/**
 * A real kube-apiserver and etcd on loopback, with a namespace that enforces the restricted level.
 */
public final class ApiServer implements AutoCloseable {
  public static final String NAMESPACE = "pilotlight";

  private final Path kubeconfig;
  private final Child etcd;
  private final Child server;

  public ApiServer(Path folder) throws IOException {
    String etcdUrl = "http://127.0.0.1:" + Tools.freePort();
    String peerUrl = "http://127.0.0.1:" + Tools.freePort();
    int port = Tools.freePort();
    Path key =
        Files.writeString(
            folder.resolve("accounts.key"),
            new HeldCertificate.Builder().rsa2048().build().privateKeyPkcs1Pem());
    kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            apiVersion: v1
            kind: Config
            current-context: test
            clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", insecure-skip-tls-verify: true}}]
            users: [{name: test, user: {token: test}}]
            contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
            """
                .formatted(port, NAMESPACE));
    etcd =
        new Child(
            List.of(
                Tools.program("etcd").toString(),
                "--data-dir=" + folder.resolve("etcd"),
                "--listen-client-urls=" + etcdUrl,
                "--advertise-client-urls=" + etcdUrl,
                "--listen-peer-urls=" + peerUrl,
                "--initial-advertise-peer-urls=" + peerUrl,
                "--initial-cluster=default=" + peerUrl),
            Map.of());
    server =
        new Child(
            List.of(
                Tools.program("kube-apiserver").toString(),
                "--etcd-servers=" + etcdUrl,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--cert-dir=" + folder,
                "--token-auth-file="
                    + Files.writeString(folder.resolve("tokens"), "test,test,1,system:masters\n"),
                "--service-account-key-file=" + key,
                "--service-account-signing-key-file=" + key,
                "--service-account-issuer=test",
                "--feature-gates=MutatingAdmissionPolicy=true",
                "--runtime-config=admissionregistration.k8s.io/v1beta1=true"),
            Map.of());
    server.await(
        "the API server ready",
        () -> {
          try (Child probe = start("kubectl", "get", "--raw=/readyz")) {
            return probe.exitCode() == 0;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    run("kubectl", "create", "namespace", NAMESPACE);
    run(
        "kubectl",
        "label",
        "namespace",
        NAMESPACE,
        "pod-security.kubernetes.io/enforce=restricted",
        "pod-security.kubernetes.io/warn=restricted");
    run("kubectl", "create", "serviceaccount", "default");
  }

  public Child start(String program, Object... arguments) throws IOException {
    return new Child(
        Stream.concat(Stream.of(Tools.program(program)), Stream.of(arguments))
            .map(String::valueOf)
            .toList(),
        Map.of("KUBECONFIG", kubeconfig.toString(), "KUBECACHEDIR", kubeconfig + ".cache"));
  }

  /** Returns stdout. The command must succeed, and break no rule of Pod Security. */
  public String run(String program, Object... arguments) {
    try (Child child = start(program, arguments).succeed()) {
      assertThat(child.stderr()).doesNotContain("PodSecurity");
      return child.stdout();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The object as the server would store it. */
  public Json admit(Path manifest) {
    return Json.parse(
        run("kubectl", "create", "--dry-run=server", "--output=json", "--filename=" + manifest));
  }

  public void await(String what, BooleanSupplier condition) {
    server.await(what, condition);
  }

  @Override
  public void close() throws IOException {
    server.close();
    etcd.close();
  }
}
