package dev.pilotlight.agent.aggregate;

import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import org.jspecify.annotations.Nullable;

/**
 * Takes the engine's samples from one origin, until the window closes. It remembers where the last
 * one went, so that the next needs no search. Owned by the window thread.
 */
public final class Site {
  private final Window window;
  private final Origin origin;
  private @Nullable Labels pool;
  private @Nullable Kind lastKind;
  private ProfileBuilder.@Nullable Total withoutContext;

  public Site(Window window, Origin origin) {
    this.window = window;
    this.origin = origin;
  }

  public Origin origin() {
    return origin;
  }

  /** The label of the thread's pool. */
  public Labels pool() {
    if (pool == null) {
      pool = window.labelsOfThread(origin.threadName());
    }
    return pool;
  }

  /** Adds a sample, with what its thread was working on at the time. */
  @SuppressWarnings("ReferenceEquality") // The window tells kinds apart in the same way.
  public void add(Kind kind, long period, long nanos, double count, double amount) {
    if (kind != lastKind) {
      window.profile(kind).period(period);
      lastKind = kind;
      withoutContext = null;
    }
    SampleContext context = window.contexts().at(origin.threadId(), nanos);
    if (context != null) {
      window.add(kind, origin.stack(), pool(), context, count, amount);
    } else {
      if (withoutContext == null) {
        withoutContext = window.profile(kind).totalOf(origin.stack(), pool(), null);
      }
      withoutContext.add(count, amount);
    }
    window.countRecorded(1);
  }
}
