package dev.pilotlight.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.output.Metrics;
import dev.pilotlight.agent.output.Output;
import dev.pilotlight.exporter.log.Log;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The window thread's work: ticks the sources, closes each window, and exports it. */
final class WindowLoop implements Runnable {
  private static final long FIRST_TICK_NANOS = MILLISECONDS.toNanos(125);
  private static final long MAX_TICK_NANOS = SECONDS.toNanos(1);

  private interface Step {
    void run() throws IOException;
  }

  private final List<Source> sources;
  private final Window window;
  private final Output output;
  private final Metrics metrics;
  private final Clock clock;
  private final long windowNanos;
  private final Runnable onSampling;
  private final CountDownLatch stopping = new CountDownLatch(1);

  WindowLoop(
      List<Source> sources,
      Window window,
      Output output,
      Metrics metrics,
      Clock clock,
      long windowNanos,
      Runnable onSampling) {
    this.sources = sources;
    this.window = window;
    this.output = output;
    this.metrics = metrics;
    this.clock = clock;
    this.windowNanos = windowNanos;
    this.onSampling = onSampling;
  }

  /** Any thread may ask. The loop then exports a last window, and returns. */
  void stop() {
    stopping.countDown();
  }

  @Override
  public void run() {
    tick();
    onSampling.run();
    // A random first window keeps a fleet that starts together from uploading together.
    long endNanos =
        clock.nanos()
            + ThreadLocalRandom.current()
                .nextLong(windowNanos / 10, windowNanos + windowNanos / 10);
    for (long tickNanos = FIRST_TICK_NANOS;
        sleep(Math.min(tickNanos, endNanos - clock.nanos()));
        tickNanos = Math.min(MAX_TICK_NANOS, tickNanos * 2)) {
      try {
        long nowNanos = clock.nanos();
        boolean closing = nowNanos - endNanos >= 0;
        if (closing) {
          // After a long stall, skip the windows that were missed.
          endNanos += ((nowNanos - endNanos) / windowNanos + 1) * windowNanos;
          close(false);
        }
        tick();
        metrics.sendIfDue(closing);
      } catch (RuntimeException | Error e) {
        Log.fault("a window", e);
      }
    }
    close(true);
    guard("sending metrics", metrics::send);
  }

  private void tick() {
    for (Source source : sources) {
      guard("sampling", () -> source.tick(window));
    }
  }

  private void close(boolean last) {
    long endNanos = clock.nanos();
    for (Source source : sources) {
      guard("sampling", last ? () -> source.stop(window) : () -> source.collect(window));
    }
    guard("exporting", () -> output.export(window.close(endNanos)));
  }

  /** Returns false when it is time to stop. */
  private boolean sleep(long nanos) {
    try {
      return !stopping.await(nanos, NANOSECONDS);
    } catch (InterruptedException | OutOfMemoryError e) {
      // Applications interrupt threads that they do not own, and waiting allocates.
      LockSupport.parkNanos(FIRST_TICK_NANOS);
      return stopping.getCount() > 0;
    }
  }

  /** One stage's failure, a full heap included, must cost neither the others nor later windows. */
  private static void guard(String activity, Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException | Error e) {
      Log.fault(activity, e);
    }
  }
}
