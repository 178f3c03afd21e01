package dev.pilotlight.agent.threads;

import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.sampling.WallWatcher;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The {@code threads} profile on JDK 17, where a census would stop the world for each thread: the
 * mean number of threads at each stack over the window, from the wall samples.
 */
public final class SampledThreads implements WallWatcher, Source {
  private static final Set<String> WAITS =
      Set.of("java.lang.Thread.sleep", "java.lang.Object.wait", "jdk.internal.misc.Unsafe.park");
  private static final Pattern JAVA_METHOD = Pattern.compile("[\\w$.]+\\.[A-Z][\\w$]*\\.\\w+");

  private final Clock clock;
  private long startNanos;

  public SampledThreads(Clock clock) {
    this.clock = clock;
    this.startNanos = clock.nanos();
  }

  @Override
  public void accept(Window window, CallStack stack, Labels pool, boolean sleeping, double nanos) {
    window
        .profile(Kind.THREADS)
        .add(stack, ThreadLabels.of(pool, stateOf(stack, sleeping), false), null, 0, nanos);
  }

  /** The state that {@link Thread#getState} would give, as far as the stack tells. */
  private static Thread.State stateOf(CallStack stack, boolean sleeping) {
    if (!sleeping) {
      return Thread.State.RUNNABLE;
    }
    for (int i = 0; i + 1 < stack.depth(); i++) {
      String function = stack.frame(i).function();
      String caller = stack.frame(i + 1).function();
      if (WAITS.contains(function)) {
        // The forms without a timeout have these callers.
        return caller.endsWith("LockSupport.park") || caller.equals("java.lang.Object.wait")
            ? Thread.State.WAITING
            : Thread.State.TIMED_WAITING;
      }
      if (stack.frame(i).line() > 0) {
        // Asleep in a native method is I/O. Asleep in bytecode is waiting for a monitor.
        return i > 0
                && JAVA_METHOD.matcher(stack.frame(i - 1).function()).matches()
                && stack.frame(i - 1).file().isEmpty()
            ? Thread.State.RUNNABLE
            : Thread.State.BLOCKED;
      }
    }
    return Thread.State.RUNNABLE;
  }

  @Override
  public void collect(Window window) {
    long nowNanos = clock.nanos();
    window.profile(Kind.THREADS).scale(mean -> 1.0 / (double) (nowNanos - startNanos));
    startNanos = nowNanos;
  }
}
