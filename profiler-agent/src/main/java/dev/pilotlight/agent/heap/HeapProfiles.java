package dev.pilotlight.agent.heap;

import dev.pilotlight.agent.aggregate.ProfileBuilder;
import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.gc.GcFacts;
import dev.pilotlight.agent.gc.Sweeps;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.sampling.Survivor;
import dev.pilotlight.agent.sampling.SurvivorWatcher;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the profiles of what stays alive and what gets promoted, from each recording's surviving
 * objects. docs/gc.md says exactly what they measure. Owned by the window thread.
 */
public final class HeapProfiles implements SurvivorWatcher, Source {
  /** Of the engine's table: for garbage that awaits the next collection, and for what stays. */
  private static final int GARBAGE_SLOTS = 400;

  private static final int RETAINED_SLOTS = 350;

  /** The first recordings end on time, so that there is a profile soon. */
  private static final int PROMPT_WINDOWS = 3;

  private static final int USUAL_WINDOWS = 30;

  /** A slow leak needs a long recording to gather samples. */
  private static final int WINDOWS_DURING_A_LEAK = 180;

  private static final Frame TABLE_FULL = Frame.named("[incomplete: too many live samples]");

  private final GcFacts facts;
  private final Clock clock;
  private final long windowNanos;
  private final long edenBytes =
      pools("Eden").mapToLong(pool -> pool.getUsage().getCommitted()).sum();
  private int plannedWindows = 1;
  private int closedWindows;
  private long profiledPromotionBytes;
  private long lowestUsedBytes = Long.MAX_VALUE;
  private @Nullable Consumer<Window> latestSnapshot;

  public HeapProfiles(GcFacts facts, Clock clock, long windowNanos) {
    this.facts = facts;
    this.clock = clock;
    this.windowNanos = windowNanos;
    this.profiledPromotionBytes = unprofiledPromotionBytes();
  }

  /**
   * Generational ZGC's young collections treat the engine's weak references as strong. Sampled
   * garbage would lead both profiles, and following it would keep it in the application's heap.
   */
  public static boolean suitThisCollector() {
    return pools("ZGC Young").findAny().isEmpty();
  }

  private static Stream<MemoryPoolMXBean> pools(String partOfName) {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getName().contains(partOfName));
  }

  @Override
  public long minIntervalBytes() {
    long latestBytes = facts.sweeps().latest().map(Sweeps.Sweep::garbageBytes).orElse(edenBytes);
    return Math.max(
            latestBytes,
            mostGarbage(facts.sweeps().since(clock.nanos() - USUAL_WINDOWS * windowNanos)))
        / GARBAGE_SLOTS;
  }

  @Override
  public boolean wantsSurvivors(long startNanos, long intervalBytes, boolean windowCloses) {
    List<Sweeps.Sweep> sweeps = facts.sweeps().since(startNanos);
    if (windowCloses) {
      closedWindows++;
    }
    if (sweeps.isEmpty()) {
      return windowCloses && closedWindows >= WINDOWS_DURING_A_LEAK;
    }
    for (Sweeps.Sweep sweep : sweeps) {
      lowestUsedBytes = Math.min(lowestUsedBytes, sweep.usedBytes());
    }
    boolean filling =
        (sweeps.get(sweeps.size() - 1).usedBytes() - lowestUsedBytes) / intervalBytes
            > RETAINED_SLOTS;
    if (windowCloses
        && closedWindows >= plannedWindows
        && !awaitsPromotion(sweeps, intervalBytes)) {
      boolean leaking = facts.liveSet().growth(clock.nanos()).isPresent();
      plannedWindows =
          Math.min(3 * plannedWindows, leaking ? WINDOWS_DURING_A_LEAK : USUAL_WINDOWS);
      return true;
    }
    return filling;
  }

  private boolean awaitsPromotion(List<Sweeps.Sweep> sweeps, long intervalBytes) {
    long promotedBytes = unprofiledPromotionBytes();
    OptionalLong oldNanos = facts.sweeps().oldStartNanos();
    return plannedWindows > PROMPT_WINDOWS
        && promotedBytes > 0
        && oldNanos.isPresent()
        && PromotedSurvivors.isWorthWaiting(
            (double) promotedBytes / (double) intervalBytes / closedWindows,
            (double) (sweeps.get(sweeps.size() - 1).startNanos() - oldNanos.getAsLong())
                / (double) windowNanos,
            closedWindows - plannedWindows);
  }

  @Override
  public void accept(List<Survivor> all, long startNanos, long intervalBytes, Window window) {
    closedWindows = 0;
    lowestUsedBytes = Long.MAX_VALUE;
    List<Sweeps.Sweep> sweeps = facts.sweeps().since(startNanos);
    if (sweeps.isEmpty()) {
      return;
    }
    Sweeps.Sweep last = sweeps.get(sweeps.size() - 1);
    // What was allocated since the last collection is mostly garbage that nothing has looked at.
    List<Survivor> survivors = allocatedBefore(all, last.startNanos());
    boolean full = survivors.size() + mostGarbage(sweeps) / intervalBytes > TABLE_SIZE;
    if (full) {
      window.counts().folded.add("live_table_full", 1);
    }
    UnaryOperator<CallStack> marked = stack -> full ? stack.withRoot(TABLE_FULL) : stack;
    if (facts.promotion().totals().isPresent()) {
      long promotedBytes = unprofiledPromotionBytes();
      profiledPromotionBytes += promotedBytes;
      List<Survivor> bornYoung =
          survivors.stream()
              .filter(survivor -> survivor.sizeBytes() <= facts.sweeps().largestYoungBytes())
              .toList();
      addPromoted(
          PromotedSurvivors.of(
              bornYoung, (double) promotedBytes, startNanos, last, facts.sweeps().oldStartNanos()),
          marked,
          intervalBytes,
          window);
    }

    // Dead objects in the old generation look alive, so prefer the view from its last collection.
    long oldNanos = facts.sweeps().oldStartNanos().orElse(startNanos);
    boolean proven = 2 * (oldNanos - startNanos) >= last.startNanos() - startNanos;
    List<Survivor> inUse = proven ? allocatedBefore(survivors, oldNanos) : survivors;
    latestSnapshot =
        closing -> {
          ProfileBuilder profile = closing.profile(Kind.LIVE_HEAP);
          profile.period(intervalBytes);
          for (Survivor survivor : inUse) {
            profile.add(
                marked.apply(survivor.stack()),
                survivor.labels().with("survived", proven ? "old_gc" : "young_gc"),
                null,
                survivor.objects(),
                survivor.bytes());
          }
        };
  }

  private long unprofiledPromotionBytes() {
    return facts
        .promotion()
        .totals()
        .map(totals -> totals.bytes() - profiledPromotionBytes)
        .orElse(0L);
  }

  private static void addPromoted(
      PromotedSurvivors promoted,
      UnaryOperator<CallStack> marked,
      long intervalBytes,
      Window window) {
    ProfileBuilder profile = window.profile(Kind.PROMOTED);
    profile.period(intervalBytes);
    for (PromotedSurvivors.Share share : promoted.shares()) {
      Survivor survivor = share.survivor();
      profile.add(marked.apply(survivor.stack()), survivor.labels(), null, 0, share.bytes());
    }
    if (promoted.unsampledBytes() > 0) {
      profile.add(CallStack.marker("[unsampled]"), Labels.NONE, null, 0, promoted.unsampledBytes());
    }
  }

  /** A state does not add up: of several recordings that end in a window, the last counts. */
  @Override
  public void collect(Window window) {
    if (latestSnapshot != null) {
      latestSnapshot.accept(window);
      latestSnapshot = null;
    }
  }

  private static List<Survivor> allocatedBefore(List<Survivor> survivors, long nanos) {
    return survivors.stream().filter(survivor -> survivor.allocatedNanos() - nanos < 0).toList();
  }

  private static long mostGarbage(List<Sweeps.Sweep> sweeps) {
    long most = 0;
    for (Sweeps.Sweep sweep : sweeps) {
      most = Math.max(most, sweep.garbageBytes());
    }
    return most;
  }
}
