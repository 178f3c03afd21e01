package dev.pilotlight.agent.sampling;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.pilotlight.agent.aggregate.Site;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jfr.Chunk;
import dev.pilotlight.agent.jfr.Events;
import dev.pilotlight.agent.jfr.IdTable;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Weighs one recording's events and adds them to the window. Owned by the window thread. */
final class EventReader {
  private final Intervals intervals;
  private final StackResolver resolver;
  private final PendingDraws draws;
  private final WallTime wallTime;
  private final ProcessTotals totals;
  private final @Nullable WallWatcher wallWatcher;
  private final SampledThreadNames names;
  private final boolean profileWall;

  private final boolean profileAllocation;
  private final List<Survivor> survivors = new ArrayList<>();

  /** The samples that belong to an earlier interval, by thread: see {@link PendingDraws}. */
  private final Map<Integer, EarlyDraw> earlyDraws = new HashMap<>();

  private long samplesRead;

  private record EarlyDraw(long nanos, double objects) {}

  /** The last thread that was sampled in a stack, by the operating system's id. */
  private record Visit(int threadId, Site site) {}

  EventReader(
      Intervals intervals,
      Settings settings,
      ProcessTotals totals,
      @Nullable WallWatcher wallWatcher,
      ThreadHistory threads) {
    this.names = threads.names();
    this.wallTime = threads.wall();
    this.wallWatcher = wallWatcher;
    this.profileWall = settings.profiles("wall");
    this.profileAllocation = settings.profiles("alloc");
    this.intervals = intervals;
    this.resolver = new StackResolver(settings.get(Setting.STACK_DEPTH));
    this.draws = threads.draws();
    this.totals = totals;
  }

  /** Tells {@code depths} of each sample's stack. */
  void read(Chunk chunk, Window window, IntConsumer depths) throws IOException {
    IdTable<Visit> visits = new IdTable<>(256);
    for (Events event = chunk.events(); event.next(); ) {
      long key = (long) event.classId << 32 | Integer.toUnsignedLong(event.stackId);
      Visit visit = visits.get(key);
      if (visit == null || visit.threadId() != event.threadId) {
        CallStack stack =
            visit == null
                ? resolver.stack(chunk, event.stackId, event.classId)
                : visit.site().origin().stack();
        Chunk.ThreadInfo thread = chunk.thread(event.threadId);
        visit =
            new Visit(
                event.threadId,
                new Site(window, names.origin(stack, thread.name(), thread.javaId())));
        visits.put(key, visit);
      }
      Site site = visit.site();
      Events.Type type = event.type();
      if (type == Events.Type.SURVIVOR) {
        readSurvivor(site, event);
        continue;
      }
      samplesRead++;
      depths.accept(site.origin().stack().depth());
      if (type == Events.Type.ALLOCATION) {
        readAllocation(site, event);
      } else if (type == Events.Type.CPU) {
        totals.addSampledCpu(intervals.cpuNanos());
        site.add(Kind.CPU, intervals.cpuNanos(), event.nanos, 0, 1);
      } else if (!names.isApplications(site.origin())) {
        window.counts().dropped.add("not_an_application_thread", 1);
      } else if (type == Events.Type.WALL) {
        readWall(window, site, event);
      } else {
        readLock(window, site, event);
      }
    }
  }

  private void readWall(Window window, Site site, Events batch) {
    double nanos =
        wallTime.nanosOf(
            site.origin().threadId(), batch.nanos, (int) batch.amount, intervals.wallNanos());
    if (profileWall) {
      site.add(Kind.WALL, intervals.wallNanos(), batch.nanos, 0, nanos);
    }
    if (wallWatcher != null) {
      wallWatcher.accept(window, site.origin().stack(), site.pool(), batch.wasSleeping(), nanos);
    }
  }

  private void readAllocation(Site site, Events sample) {
    long intervalBytes = draws.take(site.origin().threadId());
    double objects = Weights.objectsPerSample(sample.amount, intervalBytes);
    if (intervalBytes != intervals.allocBytes()) {
      earlyDraws.put(sample.threadId, new EarlyDraw(sample.nanos, objects));
    }
    if (profileAllocation) {
      site.add(
          Kind.ALLOC,
          intervals.allocBytes(),
          sample.nanos,
          objects,
          objects * (double) sample.amount);
    }
  }

  private void readLock(Window window, Site site, Events wait) {
    if (Carriers.hasWrongWait(site.origin().stack(), site.origin().threadName())) {
      window.counts().dropped.add("virtual_monitor_wait", 1);
      return;
    }
    double waits = Weights.waitsPerSample(wait.amount, intervals.lockNanos());
    site.add(Kind.LOCK, 1, wait.nanos, waits, waits * (double) wait.amount);
  }

  private void readSurvivor(Site site, Events object) {
    // The engine stamps a live object just after its allocation sample.
    EarlyDraw early = earlyDraws.get(object.threadId);
    double objects =
        early != null && Math.abs(object.nanos - early.nanos()) < MICROSECONDS.toNanos(200)
            ? early.objects()
            : Weights.objectsPerSample(object.amount, intervals.allocBytes());
    survivors.add(
        new Survivor(site.origin().stack(), site.pool(), object.amount, objects, object.nanos));
  }

  long samplesRead() {
    return samplesRead;
  }

  /** Known once the last chunk has been read. */
  List<Survivor> survivors() {
    return survivors;
  }
}
