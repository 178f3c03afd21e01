package dev.pilotlight.agent.threads;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.agent.aggregate.SampleContext;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.exporter.log.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes a census on another thread, so that the caller can leave at its deadline even if one
 * thread's stack cannot be had. Thread-safe.
 */
public final class Census {
  /** Before JDK 21, asking for another thread's stack stops all threads. */
  public static final boolean STOPS_ONE_THREAD_AT_A_TIME = Runtime.version().feature() >= 21;

  /**
   * What a census found.
   *
   * @param fair false if a kind of thread is missing altogether, because time ran out
   */
  record Result(Map<Place, Survey.Count> groups, boolean complete, boolean fair) {}

  /**
   * What to count.
   *
   * @param poolOf what to group by, beside stack and state
   * @param shareStacks whether to use {@link ParkedStacks}
   */
  record Request(
      Predicate<Thread> filter,
      Function<Thread, String> poolOf,
      Function<Thread, @Nullable SampleContext> contextOf,
      int maxPlatform,
      int maxVirtual,
      long timeoutNanos,
      boolean shareStacks) {}

  private final Host host;
  private Optional<VirtualThreads> virtualThreads = Optional.empty();

  public Census(Host host) {
    this.host = host;
  }

  Result take(Request request, Executor worker) {
    long deadlineNanos = System.nanoTime() + request.timeoutNanos();
    // Platform threads go first, and must leave time for the virtual ones.
    Survey platform =
        new Survey(
            new Observer(request, false),
            64,
            request.maxPlatform(),
            deadlineNanos - (STOPS_ONE_THREAD_AT_A_TIME ? request.timeoutNanos() / 2 : 0));
    Survey virtual =
        new Survey(new Observer(request, true), 4_096, request.maxVirtual(), deadlineNanos);
    // Not a CompletableFuture, whose first use fixes the size of the application's common pool.
    FutureTask<Boolean> allListed = new FutureTask<>(() -> run(platform, virtual));
    worker.execute(allListed);
    boolean complete = await(allListed, deadlineNanos);
    Map<Place, Survey.Count> groups = new HashMap<>();
    complete &= platform.addTo(groups);
    complete &= virtual.addTo(groups);
    return new Result(groups, complete, platform.hasEstimates() && virtual.hasEstimates());
  }

  /**
   * An interrupt is kept for later: a watchdog that has been interrupted still wants its answer.
   */
  private static boolean await(Future<Boolean> answer, long deadlineNanos) {
    try {
      return answer.get(deadlineNanos - System.nanoTime(), NANOSECONDS);
    } catch (TimeoutException finishedRoundsWillDo) {
      return false;
    } catch (InterruptedException e) {
      try {
        return await(answer, deadlineNanos);
      } finally {
        Thread.currentThread().interrupt();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException fromFilter
          ? fromFilter
          : new IllegalStateException(e.getCause());
    }
  }

  private boolean run(Survey platform, Survey virtual) {
    List<Thread> platformThreads = new ArrayList<>(host.threads().allPlatformThreads());
    platformThreads.removeIf(host.threads()::contains);

    platform.run(List.of(platformThreads));

    Optional<VirtualThreads> lists = virtualThreads();
    virtual.run(lists.map(found -> found.sets(platformThreads)).orElse(List.of()));
    return lists.map(VirtualThreads::areAllTracked).orElse(Runtime.version().feature() < 19);
  }

  private synchronized Optional<VirtualThreads> virtualThreads() {
    if (virtualThreads.isEmpty() && STOPS_ONE_THREAD_AT_A_TIME) {
      try {
        virtualThreads = Optional.of(new VirtualThreads(host.internals()));
      } catch (ReflectiveOperationException e) {
        Log.once("virtual threads cannot be listed on this JDK (" + e + "); upgrade Pilotlight");
      }
    }
    return virtualThreads;
  }

  /** Sees one kind of thread. Owned by the worker. */
  private final class Observer implements Survey.Observer {
    private final Request request;
    private final boolean virtual;
    private final ParkedStacks parked = new ParkedStacks(host);
    private @Nullable VirtualThreads lists;

    Observer(Request request, boolean virtual) {
      this.request = request;
      this.virtual = virtual;
    }

    private boolean isVirtual(Thread thread) {
      if (lists == null) {
        lists = virtualThreads().orElseThrow();
      }
      return lists.isVirtual(thread);
    }

    @Override
    public @Nullable Place placeOf(Thread thread) {
      if ((virtual && !isVirtual(thread)) || !thread.isAlive() || !request.filter().test(thread)) {
        return null;
      }
      boolean unmounted = virtual && !requireNonNull(lists).isMounted(thread);
      Thread.State state = thread.getState();
      List<StackTraceElement> frames =
          unmounted && state != Thread.State.RUNNABLE && request.shareStacks()
              ? parked.of(thread)
              : Arrays.asList(thread.getStackTrace());
      if (state == Thread.State.TERMINATED || (frames.isEmpty() && !thread.isAlive())) {
        return null;
      }
      return new Place(
          frames,
          state,
          virtual,
          unmounted,
          request.poolOf().apply(thread),
          unmounted ? request.contextOf().apply(thread) : null);
    }
  }
}
