package dev.pilotlight.e2e.support;

import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * Runs a pod's containers under bubblewrap as its manifest spells them: not root, with no
 * capabilities and a read-only root. Temporary folders are noexec. The containers share one PID
 * namespace of their own. The agent's image is the Dockerfile's entry point, and any other is the
 * demo service.
 */
public final class Pod implements AutoCloseable {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

  private final Json pod;
  private final Path folder;
  private final String collectorUrl;
  private final Child pause;

  /** The URL takes the place of the Collector's service, which only a cluster can resolve. */
  public Pod(Json pod, Path folder, String collectorUrl) throws IOException {
    Assumptions.assumeTrue(
        System.getProperty("user.name").equals("root"), "running pods needs root");
    this.pod = pod;
    this.folder = folder;
    this.collectorUrl = collectorUrl;
    Child.output(
        Tools.java(17),
        "-jar",
        Project.CLI,
        "install",
        "--agent",
        Project.AGENT,
        folder.resolve("image"));
    Files.copy(Project.CLI, folder.resolve("image").resolve(Project.CLI.getFileName()));
    String mounts =
        Stream.of("pilotlight", "tmp", "shm")
            .map(
                name ->
                    "mkdir %1$s && mount -t tmpfs -o %2$s none %1$s"
                        .formatted(
                            folder.resolve(name), name.equals("pilotlight") ? "exec" : "noexec"))
            .collect(Collectors.joining(" && "));
    pause =
        new Child(
            List.of(
                "unshare",
                "--pid",
                "--fork",
                "--mount-proc",
                "--kill-child",
                "sh",
                "-c",
                mounts + " && echo ready=true && exec sleep 600"),
            Map.of());
    pause.text("ready");
  }

  public Child start(String containerName, int applicationJdk) throws IOException {
    Json container =
        Stream.concat(
                pod.all("spec.initContainers.*").stream(), pod.all("spec.containers.*").stream())
            .filter(each -> each.text("name").equals(containerName))
            .findFirst()
            .orElseThrow();
    boolean isAgent = container.text("image").startsWith("pilotlight:");
    List<Object> command =
        new ArrayList<>(
            List.of(
                "nsenter",
                "--target",
                pause.process().children().findFirst().orElseThrow().pid(),
                "--pid",
                "--mount",
                Tools.program("bwrap"),
                "--clearenv"));
    for (String system : List.of("/usr", "/etc", "/lib", "/lib64", "/bin")) {
      command.addAll(List.of("--ro-bind-try", system, system));
    }
    command.addAll(
        List.of(
            "--proc",
            "/proc",
            "--dev",
            "/dev",
            "--bind",
            folder.resolve("shm"),
            "/dev/shm",
            "--dir",
            "/tmp",
            "--dir",
            "/opt",
            "--dir",
            "/app",
            "--ro-bind",
            Tools.java(isAgent ? 25 : applicationJdk).getParent().getParent(),
            "/opt/java",
            "--setenv",
            "PATH",
            "/opt/java/bin:/usr/bin:/bin",
            "--ro-bind",
            folder.resolve("image"),
            "/opt/pilotlight",
            "--ro-bind",
            Project.ROOT.resolve("examples/demo-service/target/demo-service.jar"),
            "/app/shop.jar"));
    for (Json mount : container.all("volumeMounts.*")) {
      if (Files.exists(folder.resolve(mount.text("name")))) {
        command.addAll(
            List.of(
                mount.text("readOnly").equals("true") ? "--ro-bind" : "--bind",
                folder.resolve(mount.text("name")),
                mount.text("mountPath")));
      }
    }
    variables(container)
        .forEach(
            (name, value) ->
                command.addAll(
                    List.of(
                        "--setenv",
                        name,
                        value.replace(
                            "http://pilotlight-collector.pilotlight:4318", collectorUrl))));
    String user =
        container.text("securityContext.runAsUser").isEmpty()
            ? pod.text("spec.securityContext.runAsUser")
            : container.text("securityContext.runAsUser");
    command.addAll(
        List.of(
            "--remount-ro",
            "/",
            "--chdir",
            "/",
            "setpriv",
            "--reuid",
            user,
            "--regid",
            user,
            "--clear-groups",
            "--no-new-privs",
            "--bounding-set",
            "-all",
            "--inh-caps",
            "-all"));
    command.addAll(isAgent ? entryPoint() : List.of("java", "-Xmx384m", "-jar", "/app/shop.jar"));
    command.addAll(container.texts("args.*"));
    return new Child(command.stream().map(String::valueOf).toList(), Map.of());
  }

  private static List<String> entryPoint() throws IOException {
    List<String> lines = Files.readAllLines(Project.ROOT.resolve("deploy/Dockerfile"));
    return Json.parse(lines.get(lines.size() - 1).substring("ENTRYPOINT".length())).texts("*");
  }

  /** By the kubelet's rules. A key of a ConfigMap stands for its own value. */
  public static Map<String, String> variables(Json pod, Json container) {
    Map<String, String> variables = new HashMap<>();
    for (Json entry : container.all("env.*")) {
      String field = entry.text("valueFrom.fieldRef.fieldPath");
      String value =
          REFERENCE
              .matcher(entry.text("value"))
              .replaceAll(
                  name ->
                      Matcher.quoteReplacement(
                          variables.getOrDefault(name.group(1), name.group())));
      variables.put(
          entry.text("name"),
          field.equals("spec.nodeName")
              ? "node-1"
              : field.isEmpty()
                  ? value + entry.text("valueFrom.configMapKeyRef.key")
                  : pod.text(field));
    }
    return variables;
  }

  private Map<String, String> variables(Json container) {
    return variables(pod, container);
  }

  @Override
  public void close() throws IOException {
    pause.close();
  }
}
