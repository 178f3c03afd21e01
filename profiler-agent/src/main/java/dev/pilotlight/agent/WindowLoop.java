package dev.pilotlight.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.jvm.Headroom;
import dev.pilotlight.agent.jvm.Job;
import dev.pilotlight.exporter.log.Log;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Runs the stages under one set of settings: ticks the sources, closes each window, and exports it.
 */
final class WindowLoop {
  private static final long FIRST_TICK_NANOS = MILLISECONDS.toNanos(125);
  private static final long MAX_TICK_NANOS = SECONDS.toNanos(1);

  /** Not a literal in the handler, whose first use would allocate in a heap that may be full. */
  private static final String WINDOW = "a window".intern();

  private final Stages stages;
  private final List<Source> sources;
  private final Control control;
  private final Settings settings;
  private final Headroom headroom;
  private final boolean paused;
  private final Clock clock = Clock.SYSTEM;

  WindowLoop(Stages stages, Control control, Settings settings, Headroom headroom)
      throws IOException {
    this.headroom = headroom;
    this.paused = headroom.isShort();
    this.stages = stages;
    this.control = control;
    this.settings = settings;
    this.sources = stages.open(settings, !paused);
  }

  /**
   * Returns when the settings or the headroom change, or the JVM exits, having exported a last
   * window.
   */
  void run() {
    long windowNanos = settings.get(Setting.WINDOW_NANOS);
    guard("sampling", () -> stages.window.close(clock.nanos()));
    tick();
    control.letCallersProceed();
    // A random first window keeps a fleet that starts together from uploading together.
    long endNanos =
        clock.nanos()
            + ThreadLocalRandom.current()
                .nextLong(windowNanos / 10, windowNanos + windowNanos / 10);
    long tickNanos = FIRST_TICK_NANOS;
    while (control.sleep(Math.min(tickNanos, endNanos - clock.nanos()))) {
      tickNanos = Math.min(MAX_TICK_NANOS, 2 * tickNanos);
      try {
        if (headroom.isShort() != paused) {
          break;
        }
        long lateNanos = clock.nanos() - endNanos;
        if (lateNanos >= 0) {
          // After a long stall, skip the windows that were missed.
          endNanos += (lateNanos / windowNanos + 1) * windowNanos;
          if (!control.readSettings().equals(settings)) {
            break;
          }
        }
        boolean mayExport = stages.mayExport();
        if (mayExport && lateNanos >= 0) {
          close(false);
        }
        tick();
        if (mayExport) {
          stages.metrics.sendIfDue(lateNanos >= 0);
        }
      } catch (IOException | RuntimeException | Error e) {
        Log.fault(WINDOW, e);
      }
    }
    close(true);
    guard("sending metrics", stages.metrics::send);
  }

  private void tick() {
    for (Source source : sources) {
      guard("sampling", () -> source.tick(stages.window));
    }
  }

  private void close(boolean last) {
    Window window = stages.window;
    long endNanos = clock.nanos();
    for (Source source : sources) {
      guard("sampling", last ? () -> source.stop(window) : () -> source.collect(window));
    }
    guard("exporting", () -> stages.output.export(window.close(endNanos)));
  }

  /** One stage's failure, a full heap included, must cost neither the others nor later windows. */
  private static void guard(String activity, Job job) {
    try {
      job.step();
    } catch (Exception | Error e) {
      Log.fault(activity, e);
    }
  }
}
