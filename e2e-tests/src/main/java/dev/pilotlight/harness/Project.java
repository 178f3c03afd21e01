package dev.pilotlight.harness;

import java.nio.file.Path;
import java.util.Optional;

/** Where the build leaves the packaged jars. */
public final class Project {
  public static final Path ROOT = Path.of(System.getProperty("project.root", ".")).toAbsolutePath();
  public static final Path AGENT = ROOT.resolve("profiler-agent/target/pilotlight-agent.jar");
  public static final Path API = ROOT.resolve("profiler-api/target/pilotlight-api.jar");
  public static final Path CLI = ROOT.resolve("profiler-cli/target/pilotlight-cli.jar");
  public static final Path SPRING_SERVICE =
      ROOT.resolve("examples/spring-service/target/spring-service.jar");
  public static final Path PYROSCOPE = ROOT.resolve("e2e-tests/target/peers/pyroscope.jar");
  public static final Path PYROSCOPE_BRIDGE =
      ROOT.resolve("e2e-tests/target/peers/pyroscope-otel.jar");
  public static final Path OTEL_AGENT =
      ROOT.resolve("e2e-tests/target/peers/opentelemetry-javaagent.jar");

  private Project() {}

  public static String agentFlag(String arguments) {
    return "-javaagent:" + AGENT + (arguments.isEmpty() ? "" : "=" + arguments);
  }

  /** The {@code java} of a JDK that scripts/install-tools has found or installed. */
  public static Optional<Path> java(int version) {
    return Optional.ofNullable(System.getenv("JDK" + version + "_HOME"))
        .filter(home -> !home.isEmpty())
        .map(home -> Path.of(home, "bin", "java"));
  }
}
