package dev.pilotlight.agent.sampling;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.pilotlight.agent.aggregate.Origin;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.exporter.model.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import one.jfr.JfrReader;
import one.jfr.event.AllocationSample;
import one.jfr.event.ContendedLock;
import one.jfr.event.Event;
import one.jfr.event.ExecutionSample;
import one.jfr.event.LiveObject;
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
  void read(JfrReader chunk, Window window, IntConsumer depths) throws IOException {
    StackResolver.InChunk stacks = resolver.new InChunk(chunk);
    int cpuState = chunk.getEnumKey("jdk.types.ThreadState", "STATE_DEFAULT");
    int sleepingState = chunk.getEnumKey("jdk.types.ThreadState", "STATE_SLEEPING");
    for (Event event = chunk.readEvent(); event != null; event = chunk.readEvent()) {

      String threadName = Objects.requireNonNullElse(chunk.threads.get(event.tid), "");
      long threadId = Objects.requireNonNullElse(chunk.javaThreads.get(event.tid), 0L);
      Origin origin =
          names.origin(
              stacks.stack(event.stackTraceId, (int) event.classId()),
              threadName,
              threadId,
              event.time);
      if (!(event instanceof LiveObject)) {
        samplesRead++;
        depths.accept(origin.stack().depth());
      }
      if (event instanceof ExecutionSample sample && sample.threadState == cpuState) {
        totals.addSampledCpu(intervals.cpuNanos());
        window.add(Kind.CPU, intervals.cpuNanos(), origin, 0, 1);
      } else if ((event instanceof ExecutionSample || event instanceof ContendedLock)
          && !names.isApplications(origin)) {
        window.counts().dropped.add("not_an_application_thread", 1);
      } else if (event instanceof ExecutionSample sample) {
        readWall(window, origin, sample.samples, sample.threadState == sleepingState);
      } else if (event instanceof AllocationSample sample) {
        readAllocation(window, origin, sample);
      } else if (event instanceof ContendedLock wait) {
        readLock(window, origin, wait.duration);
      } else if (event instanceof LiveObject object) {
        survivors.add(
            new Survivor(
                origin.stack(),
                window.labelsOfThread(origin.threadName()),
                object.allocationSize,
                objectsBehind(object),
                object.allocationTime));
      }
    }
  }

  private void readWall(Window window, Origin origin, int samples, boolean sleeping) {

    double nanos =
        wallTime.nanosOf(origin.threadId(), origin.nanos(), samples, intervals.wallNanos());
    if (profileWall) {
      window.add(Kind.WALL, intervals.wallNanos(), origin, 0, nanos);
    }
    if (wallWatcher != null) {
      wallWatcher.accept(
          window, origin.stack(), window.labelsOfThread(origin.threadName()), sleeping, nanos);
    }
  }

  private void readAllocation(Window window, Origin origin, AllocationSample sample) {
    long intervalBytes = draws.take(origin.threadId());
    double objects = Weights.objectsPerSample(sample.allocationSize, intervalBytes);
    if (intervalBytes != intervals.allocBytes()) {
      earlyDraws.put(sample.tid, new EarlyDraw(sample.time, objects));
    }
    if (profileAllocation) {
      window.add(
          Kind.ALLOC,
          intervals.allocBytes(),
          origin,
          objects,
          objects * (double) sample.allocationSize);
    }
  }

  private void readLock(Window window, Origin origin, long waitNanos) {
    if (Carriers.hasWrongWait(origin.stack(), origin.threadName())) {
      window.counts().dropped.add("virtual_monitor_wait", 1);
      return;
    }
    double waits = Weights.waitsPerSample(waitNanos, intervals.lockNanos());
    window.add(Kind.LOCK, 1, origin, waits, waits * (double) waitNanos);
  }

  /** The engine stamps a live object just after its allocation sample. */
  private double objectsBehind(LiveObject object) {
    EarlyDraw early = earlyDraws.get(object.tid);
    return early != null
            && Math.abs(object.allocationTime - early.nanos()) < MICROSECONDS.toNanos(200)
        ? early.objects()
        : Weights.objectsPerSample(object.allocationSize, intervals.allocBytes());
  }

  long samplesRead() {
    return samplesRead;
  }

  /** Known once the last chunk has been read. */
  List<Survivor> survivors() {
    return survivors;
  }
}
