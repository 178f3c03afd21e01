package dev.pilotlight.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * The programs that tests need. A missing one skips the test, and under {@code CI=true} fails it.
 */
public final class Tools {
  public static final String JDKS = "dev.pilotlight.e2e.support.Tools#jdks";

  private Tools() {}

  public static IntStream jdks() {
    return IntStream.of(17, 21, 25);
  }

  public static Path java(int version) {
    return need("JDK " + version, Project.java(version));
  }

  public static Path program(String name) {
    return need(
        name,
        Stream.of(System.getenv("PATH").split(":", 0))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst());
  }

  private static Path need(String name, Optional<Path> found) {
    if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
      throw new AssertionError(name + " is not installed");
    }
    return found.orElseGet(() -> Assumptions.abort(name + " is not installed"));
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Prints a measured figure beside its truth, and asserts that they agree within a percentage. */
  public static void assertClose(String what, double measured, double truth, double percent) {
    System.out.printf(
        Locale.ROOT,
        "%s: %.4g against %.4g, %+.1f%%%n",
        what,
        measured,
        truth,
        100 * (measured / truth - 1));
    assertThat(measured).as(what).isCloseTo(truth, withinPercentage(percent));
  }
}
