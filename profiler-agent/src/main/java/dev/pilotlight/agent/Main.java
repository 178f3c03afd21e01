package dev.pilotlight.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.agent.config.Environment;
import dev.pilotlight.agent.config.OtelSettings;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.AgentThreads;
import dev.pilotlight.agent.jvm.Headroom;
import dev.pilotlight.exporter.log.Log;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * The agent's life. The entry class calls it on a background thread, which becomes the window
 * thread.
 */
public final class Main {
  /** The JVM itself then waits 0.3 s more if a thread of ours is still reading a socket. */
  private static final long MAX_EXIT_DELAY_NANOS = MILLISECONDS.toNanos(1_400);

  private static @Nullable Control running;

  private final Instrumentation instrumentation;
  private final Environment environment;
  private final Control control;
  private final CountDownLatch finished = new CountDownLatch(1);
  private final Headroom headroom = new Headroom(Path.of("/"));
  private volatile @Nullable Stages stages;

  private Main(Instrumentation instrumentation, Environment environment, Control control) {
    this.instrumentation = instrumentation;
    this.environment = environment;
    this.control = control;
  }

  /**
   * Runs until the JVM exits. A later call, from attaching again, only hands over its arguments.
   */
  public static void start(String text, Instrumentation instrumentation, CountDownLatch mayProceed)
      throws Exception {
    Log.prepare();
    // When it attaches, the command line adds its own OTEL_* variables, one to a line.
    String[] lines = text.split("\n(?=OTEL_)", -1);
    String arguments = lines[0];
    Environment environment = Environment.ofThisProcess(List.of(lines).subList(1, lines.length));
    Control control = new Control(arguments, environment, mayProceed);
    if (new OtelSettings(environment).sdkDisabled()) {
      return;
    }
    Control first = claim(control);
    if (first != control) {
      first.attach(arguments, mayProceed);
      mayProceed.await();
      return;
    }
    if (!control.readSettings().get(Setting.START_BLOCKING)) {
      control.letCallersProceed();
    }
    new Main(instrumentation, environment, control).run();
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
        try {
          profileOrWait(control.readSettings());
        } catch (OutOfMemoryError e) {
          // Even a first use of a string constant allocates, so nothing is said here.
          control.sleep(1_000_000_000L);
        }
      }
    } finally {
      finished.countDown();
    }
  }

  private void profileOrWait(Settings settings) throws Exception {
    Stages current = stages;
    if (!settings.get(Setting.ENABLED) || (current == null && headroom.isShort())) {
      control.letCallersProceed();
      control.sleep(settings.get(Setting.WINDOW_NANOS));
    } else if (current == null) {
      stages = new Stages(instrumentation, settings, environment);
    } else {
      new WindowLoop(current, control, settings, headroom).run();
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
