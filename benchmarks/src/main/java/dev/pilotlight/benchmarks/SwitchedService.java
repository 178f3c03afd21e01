package dev.pilotlight.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.benchmarks.workloads.Workload;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.OrdersLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The warm service, with an agent that a settings file switches on and off. */
final class SwitchedService implements AutoCloseable {
  static final long REQUEST_PERIOD_NANOS = SECONDS.toNanos(1) / 300;
  private static final Duration WARM_UP = Duration.ofSeconds(45);

  /**
   * A stretch of load.
   *
   * @param sent whether the agent uploaded anything during it
   * @param micros from when each request was due, so that a stall counts for all that it delays
   */
  record Turn(boolean enabled, boolean sent, Readings micros) {}

  private final ByteSink sink = new ByteSink();
  private final Path file = Benchmarks.folder().resolve("settings.txt");
  private final String settings;
  private final Child service;
  private boolean enabled;

  /** The settings are the lines of that file while the agent is on. */
  SwitchedService(int jdk, String settings) throws IOException {
    this.settings = settings;
    enable(true);
    service =
        Contestant.start(
            jdk,
            Profiler.pilotlight("settings.file=" + file, sink),
            Workload.SERVICE,
            System.nanoTime(),
            Contestant.STEP_NANOS);
    OrdersLoad.run(service, WARM_UP);
  }

  void enable(boolean on) throws IOException {
    enabled = on;
    // An agent that is off reads the file once a window.
    Files.writeString(file, on ? settings : "enabled=false\nwindow=1s");
  }

  Turn load(long startNanos, int seconds) {
    Readings micros = new Readings();
    String port = service.text("port");
    long sentBytes = sink.bytes();
    for (int request = 0; request < SECONDS.toNanos(seconds) / REQUEST_PERIOD_NANOS; request++) {
      long dueNanos = startNanos + request * REQUEST_PERIOD_NANOS;
      while (dueNanos - System.nanoTime() > 0) {
        LockSupport.parkNanos(dueNanos - System.nanoTime());
      }
      OrdersLoad.request(port, request);
      micros.add((System.nanoTime() - dueNanos) / 1e3);
    }
    return new Turn(enabled, sink.bytes() > sentBytes, micros);
  }

  @Override
  public void close() throws IOException {
    try (sink) {
      service.close();
    }
  }
}
