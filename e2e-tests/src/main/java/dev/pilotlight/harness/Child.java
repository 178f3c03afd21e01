package dev.pilotlight.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A child process whose output goes to files. Closing it ends it. */
public final class Child implements AutoCloseable {
  private static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("patience.seconds", 240));

  private final Process process;
  private final Path stdout = Files.createTempFile("child", ".out");
  private final Path stderr = Files.createTempFile("child", ".err");

  /** The child inherits no variable that would configure an agent. */
  public Child(List<String> command, Map<String, String> variables) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("OTEL_.*|PILOTLIGHT_.*|.*JAVA_(TOOL_)?OPTIONS"));
    builder.environment().putAll(variables);
    process = builder.start();
  }

  /** Runs a command that must succeed, and returns its stdout and then its stderr. */
  public static String output(Object... command) throws IOException {
    try (Child child = new Child(Stream.of(command).map(String::valueOf).toList(), Map.of())) {
      return child.succeed().stdout() + child.stderr();
    }
  }

  public Process process() {
    return process;
  }

  public String stdout() {
    return read(stdout);
  }

  public String stderr() {
    return read(stderr);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text after {@code name=} on the last such line of stdout, once there is one. */
  public String text(String name) {
    Pattern line = Pattern.compile("(?m)^" + Pattern.quote(name) + "=(.*)\\n");
    await("a line " + name + "=", () -> line.matcher(stdout()).find());
    return line.matcher(stdout())
        .results()
        .reduce((first, second) -> second)
        .orElseThrow()
        .group(1);
  }

  public double number(String name) {
    return Double.parseDouble(text(name));
  }

  /** Waits for a condition, and fails if the child ends without it. */
  public void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (boolean alive = process.isAlive(); !condition.getAsBoolean(); alive = process.isAlive()) {
      if (!alive || System.nanoTime() - deadline > 0) {
        throw new AssertionError("never saw " + what + "\n" + this);
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(20));
    }
  }

  /** Sends a line to the child's standard input. */
  public void tell(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  public int exitCode() {
    return process.onExit().orTimeout(PATIENCE.toSeconds(), SECONDS).join().exitValue();
  }

  /** Waits for exit code 0. */
  public Child succeed() {
    if (exitCode() != 0) {
      throw new AssertionError("exit code " + process.exitValue() + "\n" + this);
    }
    return this;
  }

  /** Sends SIGTERM, and returns the exit code. */
  public int terminate() {
    process.toHandle().destroy();
    return exitCode();
  }

  @Override
  public void close() throws IOException {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    Files.delete(stdout);
    Files.delete(stderr);
  }

  @Override
  public String toString() {
    return "stdout:\n" + stdout() + "stderr:\n" + stderr();
  }
}
