package dev.pilotlight.agent.threads;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.agent.aggregate.SampleContext;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.exporter.log.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes a census on another thread, so that the caller can leave at its deadline even if one
 * thread's stack cannot be had. It is also the API's {@code census} service. Thread-safe.
 */
public final class Census
    implements BiFunction<Predicate<Thread>, Long, List<Map<String, Object>>> {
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
      long timeoutNanos, boolean shareStacks) {}

  private final Host host;
  private @Nullable Optional<VirtualThreads> virtualThreads;

  private volatile boolean fastPath;

  public Census(Host host) {
    this.host = host;
  }

  public void enableFastPath(boolean enabled) {
    fastPath = enabled;
  }

  @Override
  public List<Map<String, Object>> apply(Predicate<Thread> filter, Long timeoutNanos) {
    Result result =
        take(
            new Request(
                filter,
                thread -> "",
                thread -> null,
                Integer.MAX_VALUE,
                Integer.MAX_VALUE, timeoutNanos, fastPath),
            work -> host.threads().create("census", work).start());
    List<Map<String, Object>> answer =
        new ArrayList<>(List.of(Map.of("complete", result.complete())));
    result
        .groups()
        .forEach(
            (place, count) ->
                answer.add(
                    Map.of(
                        "count",
                        Math.round(count.threads()),
                        "state",
                        place.state(),
                        "virtual",
                        place.virtual(),
                        "frames",
                        place.frames(),
                        "example",
                        count.exampleName())));
    return answer;
  }

  Result take(Request request, Executor worker) {
    long deadlineNanos = System.nanoTime() + request.timeoutNanos();
    // Platform threads go first, and must leave time for the virtual ones.
    Survey platform =
        new Survey(new Observer(request, false), 64, request.maxPlatform(),
            deadlineNanos - (STOPS_ONE_THREAD_AT_A_TIME ? request.timeoutNanos() / 2 : 0));
    Survey virtual = new Survey(new Observer(request, true), 4_096,request.maxVirtual(), deadlineNanos);
    CompletableFuture<Boolean> allListed =
        CompletableFuture.supplyAsync(() -> run(platform, virtual), worker);
    boolean complete = false;
    try {
      complete = allListed.get(deadlineNanos - System.nanoTime(), NANOSECONDS);
    } catch (TimeoutException e) {
      // What the finished rounds saw will do.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException fromFilter
          ? fromFilter
          : new CompletionException(e.getCause());
    }
    Map<Place, Survey.Count> groups = new HashMap<>();
    complete &= platform.addTo(groups);
    complete &= virtual.addTo(groups);
    return new Result(groups, complete, platform.hasEstimates() && virtual.hasEstimates());
  }

  private boolean run(Survey platform, Survey virtual) {
    List<Thread> platformThreads = new ArrayList<>(host.threads().allPlatformThreads());
    platformThreads.removeIf(host.threads()::contains);

    platform.run(List.of(platformThreads));

    List<Set<Thread>> sets = new ArrayList<>();
    Optional<VirtualThreads> lists = virtualThreads();
    lists.ifPresent(
        found -> {
          sets.addAll(found.unowned());
          platformThreads.forEach(thread -> sets.addAll(found.ownedBy(thread)));
        });
    virtual.run(sets);
    return lists.map(VirtualThreads::areAllTracked).orElse(Runtime.version().feature() < 19);
  }

  private synchronized Optional<VirtualThreads> virtualThreads() {
    if (virtualThreads == null) {
      try {
        virtualThreads =
            STOPS_ONE_THREAD_AT_A_TIME
                ? Optional.of(new VirtualThreads(host.internals()))
                : Optional.empty();
      } catch (ReflectiveOperationException e) {
        virtualThreads = Optional.empty();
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
      List<StackTraceElement> frames = unmounted && state != Thread.State.RUNNABLE && request.shareStacks() ? parked.of(thread) : Arrays.asList(thread.getStackTrace());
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

    @Override
    public List<Set<Thread>> ownedBy(Thread thread) {
      return virtual && isVirtual(thread) ? requireNonNull(lists).ownedBy(thread) : List.of();
    }
  }
}
