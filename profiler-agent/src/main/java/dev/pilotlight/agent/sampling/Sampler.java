package dev.pilotlight.agent.sampling;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.exporter.log.Log;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the engine recording, and its samples flowing into windows. It restarts the recording only
 * to change an interval or to free the engine's storage. Owned by the window thread.
 */
public final class Sampler implements Source {
  /** Bounds what the engine never frees by itself: the names of dead threads and methods. */
  private static final long MAX_EPOCH_NANOS = MINUTES.toNanos(30);

  /** So many new stacks, even deep ones, fit in the last step of the engine's storage. */
  private static final int SAMPLES_BETWEEN_COUNTS = 2_000;

  /** A recording, and what is needed to read it. */
  private record Epoch(
      Recording recording, Intervals intervals, EventReader reader, long startNanos) {}

  private final Engine engine;
  private final Host host;
  private final Clock clock;
  private final SamplerStatus status;
  private final Settings settings;
  private final Watchers watchers;
  private final @Nullable SurvivorWatcher watcher;
  private final ThreadHistory threads;
  private final CostMeter meter;
  private final Pace pace;
  private final Budget budget;
  private final ProcessTotals totals;
  private @Nullable Epoch epoch;
  private double uncountedSamples;
  private int windows;
  private boolean steppedAside;

  public Sampler(
      Engine engine, Settings settings, Host host, SamplerStatus status, Watchers watchers) {
    this.engine = engine;
    this.host = host;
    this.threads =
        new ThreadHistory(new SampledThreadNames(host.threads()), engine.draws, new WallTime());
    this.clock = host.clock();
    this.status = status;
    this.settings = settings;
    this.watchers = watchers;
    this.watcher = watchers.survivors();
    this.meter = new CostMeter(host, settings);
    this.pace = new Pace(settings, watchers, host, meter);
    this.budget = new Budget(meter, pace, clock.nanos());
    this.totals = new ProcessTotals(host.counters());
  }

  @Override
  public void tick(Window window) throws IOException {
    uncountedSamples +=
        pace.observe(clock.nanos(), watcher == null ? 0 : watcher.minIntervalBytes());
    if (epoch != null && uncountedSamples > SAMPLES_BETWEEN_COUNTS) {
      count(epoch, window);
    }
    if (steppedAside) {
      return;
    }
    if (epoch == null
        || pace.wantsChange()
        || epoch.recording().needsRestart()
        || wantsSurvivors(epoch, false)) {
      restart(window, true);
    }
  }

  @Override
  public void collect(Window window) throws IOException {
    // Another profiler may be started or attached at any time, but mostly early on.
    Optional<String> rivalry =
        !steppedAside && (++windows < 4 || windows % 6 == 0)
            ? Engine.rivalry(host)
            : Optional.empty();
    if (rivalry.isPresent()) {
      Log.once("no stack sampling: " + rivalry.get());
      steppedAside = true;
      stop(window);
    }
    totals.read();
    Epoch current = epoch;
    if (current == null) {
      return;
    }
    long startNanos = clock.nanos();
    // Only the heap profiles gain from a long recording.
    if (budget.govern(clock.nanos(), status)
        || (watcher == null && current.recording().hasGrown())
        || startNanos - current.startNanos() > MAX_EPOCH_NANOS
        || wantsSurvivors(current, true)) {
      restart(window, true);
    } else {
      long dumpNanos = clock.nanos();
      current.recording().dump();
      status.addBlindTime(clock.nanos() - dumpNanos);
      count(current, window);
      read(current, window);
    }
    totals.reconcile(window, current.intervals());
    threads.wall().forgetEndedThreads(startNanos);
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
    Intervals next = pace.retune();
    long[] threadIds =
        host.threads().allPlatformThreads().stream().mapToLong(Thread::getId).toArray();
    Epoch ended = epoch;
    epoch = null;
    long stopNanos = clock.nanos();
    try {
      if (ended != null) {
        ended.recording().stop();
        count(ended, window);
      }
      epoch = again && !next.asEngineOptions().isEmpty() ? start(next) : null;
    } finally {
      status.intervals(epoch == null ? null : next);
      if (ended == null) {
        totals.startAfresh();
      } else {
        status.addBlindTime(again ? clock.nanos() - stopNanos : 0);
        finish(ended, window);
      }
      if (epoch != null && next.allocBytes() > 0) {
        engine.draws.change(next.allocBytes(), threadIds);
      }
    }
  }

  private void finish(Epoch ended, Window window) throws IOException {
    try (Recording recording = ended.recording()) {
      read(ended, window);
    } finally {
      window
          .counts()
          .dropped
          .add(
              "unreadable",
              Math.max(0, ended.recording().samplesKept() - ended.reader().samplesRead()));
    }
    if (watcher != null) {
      watcher.accept(
          ended.reader().survivors(), ended.startNanos(), ended.intervals().allocBytes(), window);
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
        Recording.start(engine, host.files(), options),
        intervals,
        new EventReader(intervals, settings, totals, watchers.wall(), threads),
        clock.nanos());
  }

  private void count(Epoch of, Window window) throws IOException {
    uncountedSamples = 0;
    of.recording().count(window.counts());
  }

  private void read(Epoch from, Window window) throws IOException {
    host.threads().note();
    EngineTime time = meter.engine();
    time.addWalks(from.recording().takeWalkNanos());
    from.recording().read(chunk -> from.reader().read(chunk, window, time::addSample));
  }
}
