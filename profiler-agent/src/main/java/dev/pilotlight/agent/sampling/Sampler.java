package dev.pilotlight.agent.sampling;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.ProcessCounters;
import dev.pilotlight.agent.jvm.WorkFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the engine recording, and its samples flowing into windows. It restarts the recording only
 * to change an interval or to free the engine's storage. Owned by the window thread.
 */
public final class Sampler implements Source {
  /** Bounds what the engine never frees by itself: the names of dead threads and methods. */
  private static final long MAX_EPOCH_NANOS = MINUTES.toNanos(30);

  /** A recording, and what is needed to read it. */
  private record Epoch(
      Recording recording, Intervals intervals, EventReader reader, long startNanos) {}

  private final Engine engine;
  private final WorkFiles files;
  private final ProcessCounters counters;
  private final Clock clock;
  private final SamplerStatus status;
  private final Settings settings;
  private final Watchers watchers;
  private final @Nullable SurvivorWatcher watcher;
  private final Budget budget;
  private final ProcessTotals totals;
  private @Nullable Epoch epoch;

  public Sampler(
      Engine engine, Settings settings, Host host, SamplerStatus status, Watchers watchers) {
    this.engine = engine;
    this.files = host.files();
    this.counters = host.counters();
    this.clock = host.clock();
    this.status = status;
    this.settings = settings;
    this.watchers = watchers;
    this.watcher = watchers.survivors();
    this.budget = new Budget(settings, watchers, counters, clock.nanos());
    this.totals = new ProcessTotals(counters);
  }

  @Override
  public void tick(Window window) throws IOException {
    budget.observe(clock.nanos(), watcher == null ? 0 : watcher.minIntervalBytes());
    if (epoch != null) {
      epoch.recording().count(window.counts());
    }
    if (epoch == null
        || budget.wantsChange()
        || epoch.recording().needsRestart()
        || wantsSurvivors(epoch, false)) {
      restart(window, true);
    }
  }

  @Override
  public void collect(Window window) throws IOException {
    totals.read();
    Epoch current = epoch;
    if (current == null) {
      return;
    }
    long startNanos = clock.nanos();
    if (startNanos - current.startNanos() > MAX_EPOCH_NANOS || wantsSurvivors(current, true)) {
      restart(window, true);
    } else {
      current.recording().dump();
      status.addBlindTime(clock.nanos() - startNanos);
      current.recording().count(window.counts());
      read(current, window);
    }
    totals.reconcile(window, current.intervals());
  }

  @Override
  public void stop(Window window) throws IOException {
    totals.read();
    Epoch last = epoch;
    if (last != null) {
      restart(window, false);
      totals.reconcile(window, last.intervals());
    }
  }

  private boolean wantsSurvivors(Epoch current, boolean windowCloses) {
    return watcher != null
        && watcher.wantsSurvivors(
            current.startNanos(), current.intervals().allocBytes(), windowCloses);
  }

  /** Starts the next recording before it reads the last, to keep the gap short. */
  private void restart(Window window, boolean again) throws IOException {
    Epoch ended = epoch;
    epoch = null;
    Intervals next = budget.retune();
    long[] threadIds = counters.threadIds();
    try (Recording recording = ended == null ? null : ended.recording()) {
      long stopNanos = clock.nanos();
      try {
        if (recording != null) {
          recording.stop();
          recording.count(window.counts());
        }
        if (again && !next.asEngineOptions().isEmpty()) {
          epoch = start(next);
        }
      } finally {
        status.intervals(epoch == null ? null : next);
        if (ended == null) {
          totals.startAfresh();
        }
        if (ended != null) {
          status.addBlindTime(again ? clock.nanos() - stopNanos : 0);
          read(ended, window);
          if (watcher != null) {
            watcher.accept(
                ended.reader().survivors(),
                ended.startNanos(),
                ended.intervals().allocBytes(),
                window);
          }
        }
        if (epoch != null && next.allocBytes() > 0) {
          engine.draws.change(next.allocBytes(), threadIds);
        }
      }
    }
  }

  private Epoch start(Intervals intervals) throws IOException {
    // One frame more than we keep tells us that a stack was cut.
    String options =
        intervals.asEngineOptions()
            + ",jstackdepth="
            + (settings.get(Setting.STACK_DEPTH) + 1)
            + (watcher == null ? "" : ",live");
    return new Epoch(
        Recording.start(engine, files, options),
        intervals,
        new EventReader(intervals, settings, engine.draws, totals, watchers.wall()),
        clock.nanos());
  }

  private static void read(Epoch from, Window window) throws IOException {
    from.recording().read(chunk -> from.reader().read(chunk, window));
  }
}
