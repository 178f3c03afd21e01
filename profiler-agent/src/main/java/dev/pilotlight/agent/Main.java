package dev.pilotlight.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.agent.config.Environment;
import dev.pilotlight.agent.config.OtelSettings;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.AgentThreads;
import dev.pilotlight.exporter.log.Log;
import java.lang.instrument.Instrumentation;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * The agent's life. The entry class calls it on a background thread, which becomes the window
 * thread.
 */
public final class Main {
  private static final long MAX_EXIT_DELAY_NANOS = MILLISECONDS.toNanos(1_500);

  private static @Nullable Control running;

  private final Instrumentation instrumentation;
  private final Environment environment;
  private final Control control;
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile @Nullable Stages stages;

  private Main(Instrumentation instrumentation, Environment environment, Control control) {
    this.instrumentation = instrumentation;
    this.environment = environment;
    this.control = control;
  }

  /**
   * Runs until the JVM exits. A later call, from attaching again, only hands over its arguments.
   */
  public static void start(
      String arguments, Instrumentation instrumentation, CountDownLatch mayProceed)
      throws Exception {
    Environment environment = Environment.ofThisProcess();
    Control control = new Control(arguments, environment, mayProceed);
    Control first = claim(control);
    if (first != control) {
      first.attach(arguments, mayProceed);
      mayProceed.await();
      return;
    }
    if (!control.readSettings().get(Setting.START_BLOCKING)) {
      control.letCallersProceed();
    }
    if (!new OtelSettings(environment).sdkDisabled()) {
      new Main(instrumentation, environment, control).run();
    }
  }

  private static synchronized Control claim(Control control) {
    if (running == null) {
      running = control;
    }
    return running;
  }

  private void run() throws Exception {
    try {
      // First, so that the JVM cannot halt while the engine is being loaded.
      Runtime.getRuntime().addShutdownHook(new AgentThreads().create("exit", this::exit));
    } catch (IllegalStateException alreadyExiting) {
      return;
    }
    try {
      while (!control.isExiting()) {
        Settings settings = control.readSettings();
        if (settings.get(Setting.ENABLED)) {
          profile(settings);
        } else {
          control.letCallersProceed();
          control.sleep(settings.get(Setting.WINDOW_NANOS));
        }
      }
    } finally {
      finished.countDown();
    }
  }

  private void profile(Settings settings) throws Exception {
    Stages current = stages;
    if (current == null) {
      current = new Stages(instrumentation, settings, environment);
      stages = current;
    }
    try {
      if (!control.isExiting()) {
        new WindowLoop(current, control, settings).run();
      }
    } catch (RuntimeException | Error e) {
      Log.fault("starting", e);
      control.sleep(SECONDS.toNanos(1));
    }
  }

  private void exit() {
    long deadlineNanos = System.nanoTime() + MAX_EXIT_DELAY_NANOS;
    control.exit();
    try {
      finished.await(MAX_EXIT_DELAY_NANOS, NANOSECONDS);
      Stages current = stages;
      if (current != null) {
        current.output.flush(deadlineNanos);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
