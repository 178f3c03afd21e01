package dev.pilotlight.agent.threads;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.agent.aggregate.SampleContext;
import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.StableNames;
import dev.pilotlight.agent.aggregate.ThreadPools;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes a census each window, for the {@code threads} profile and for the wall time of unmounted
 * virtual threads. The engine samples mounted ones through their carriers. Owned by the window
 * thread.
 */
public final class CensusProfiles implements Source {
  /** With 4,000 stacks, a group's share has a standard error of at most 0.8 points. */
  private static final int MAX_VIRTUAL_STACKS = 4_000;

  private static final int MAX_PLATFORM_STACKS = 500;
  private static final long FULL_BUDGET_WINDOW_NANOS = SECONDS.toNanos(10);

  /** Of one core. Past it, windows are skipped. The reserve pays for warm-up. */
  private static final double CPU_SHARE = 0.003;

  /** A census also stands for the skipped windows before it, up to this many. */
  private static final int MAX_WINDOWS_PER_CENSUS = 10;

  private static final double CPU_RESERVE_NANOS = 4e8;
  private static final long MAX_WAIT_NANOS = MILLISECONDS.toNanos(500);
  private static final long MAX_WAIT_AT_EXIT_NANOS = MILLISECONDS.toNanos(100);

  private final Census census;
  private final Host host;
  private final Settings settings;
  private final VirtualThreadCounts counts;
  private final Function<Thread, @Nullable SampleContext> contextOf;
  private final ExecutorService worker;
  private final AtomicLong spentNanos = new AtomicLong();
  private volatile boolean busy;
  private double reserveNanos = CPU_RESERVE_NANOS;
  private long collectedNanos;
  private long uncoveredNanos;

  public CensusProfiles(
      Census census,
      Host host,
      Settings settings,
      VirtualThreadCounts counts,
      Function<Thread, @Nullable SampleContext> contextOf) {
    this.contextOf = contextOf;
    this.census = census;
    this.host = host;
    this.settings = settings;
    this.counts = counts;
    // With a keep-alive, since waiting without a timeout fixes the size of the application's common
    // pool.
    this.worker =
        new ThreadPoolExecutor(
            0,
            1,
            1,
            HOURS,
            new LinkedBlockingQueue<>(),
            work -> host.threads().create("census", work));
    this.collectedNanos = host.clock().nanos();
  }

  @Override
  public void collect(Window window) {
    take(window, MAX_WAIT_NANOS);
  }

  @Override
  public void stop(Window window) {
    take(window, MAX_WAIT_AT_EXIT_NANOS);
    worker.shutdown();
  }

  private void take(Window window, long timeoutNanos) {
    long windowNanos = settings.get(Setting.WINDOW_NANOS);
    long nowNanos = host.clock().nanos();
    // While the process is suspended, the engine counts no wall time either.
    long elapsedNanos = Math.min(nowNanos - collectedNanos, 2 * windowNanos);
    collectedNanos = nowNanos;
    uncoveredNanos = Math.min(uncoveredNanos + elapsedNanos, MAX_WINDOWS_PER_CENSUS * windowNanos);
    reserveNanos =
        Math.min(CPU_RESERVE_NANOS, reserveNanos + CPU_SHARE * (double) elapsedNanos)
            - (double) spentNanos.getAndSet(0);

    double share = Math.min(1, (double) windowNanos / FULL_BUDGET_WINDOW_NANOS);
    int maxPlatform =
        settings.profiles("threads") ? Math.max(100, (int) (share * MAX_PLATFORM_STACKS)) : 0;
    Census.Result result =
        busy || reserveNanos < 0
            ? null
            : census.take(
                new Census.Request(
                    thread -> true,
                    CensusProfiles::poolOf,
                    contextOf,
                    maxPlatform,
                    (int) (share * MAX_VIRTUAL_STACKS),
                    timeoutNanos,
                    false),
                this::runTimed);
    if (result == null || !result.fair()) {
      window.counts().dropped.add("census_skipped", 1);
      return;
    }
    counts.update(result.groups());
    Map<List<StackTraceElement>, CallStack> stacks = new HashMap<>();
    result
        .groups()
        .forEach(
            (place, count) ->
                add(
                    window,
                    place,
                    stacks.computeIfAbsent(place.frames(), this::stackOf),
                    count.threads()));
    uncoveredNanos = 0;
  }

  private static String poolOf(Thread thread) {
    return thread.getName().isEmpty() ? "" : ThreadPools.poolOf(thread.getName());
  }

  private void runTimed(Runnable work) {
    busy = true;
    worker.execute(
        () -> {
          long startNanos = host.counters().cpuNanos(Thread.currentThread());
          try {
            work.run();
          } finally {
            spentNanos.addAndGet(host.counters().cpuNanos(Thread.currentThread()) - startNanos);
            busy = false;
          }
        });
  }

  private CallStack stackOf(List<StackTraceElement> frames) {
    return CallStack.bounded(
        frames.stream().map(StableNames::frameOf).toArray(Frame[]::new),
        settings.get(Setting.STACK_DEPTH));
  }

  private void add(Window window, Place place, CallStack stack, double threads) {
    Labels pool = window.labelsOfPool(place.pool().isEmpty() ? "unnamed" : place.pool());
    if (settings.profiles("threads")) {
      window
          .profile(Kind.THREADS)
          .add(stack, ThreadLabels.of(pool, place.state(), place.virtual()), null, 0, threads);
    }
    if (place.unmounted() && settings.profiles("wall")) {
      // Time in skipped windows was some other request's.
      SampleContext context =
          uncoveredNanos < 1.5 * settings.get(Setting.WINDOW_NANOS) ? place.context() : null;
      window.add(
          Kind.WALL,
          stack,
          pool.with("thread.kind", "virtual"),
          context,
          0,
          threads * (double) uncoveredNanos);
    }
  }
}
