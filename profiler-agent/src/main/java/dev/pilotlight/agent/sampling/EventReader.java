package dev.pilotlight.agent.sampling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import java.util.Map;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.aggregate.ProfileBuilder;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import java.io.IOException;
import java.util.Objects;
import one.jfr.JfrReader;
import one.jfr.event.AllocationSample;
import one.jfr.event.ContendedLock;
import one.jfr.event.Event;
import one.jfr.event.ExecutionSample;
import one.jfr.event.LiveObject;

/** Weighs one recording's events and adds them to the window. Owned by the window thread. */
final class EventReader {
  private final Intervals intervals;
  private final StackResolver resolver;
  private final PendingDraws draws;
  private final UnsampledCpu unsampled;

  private final boolean profileAllocation;
  private final List<Survivor> survivors = new ArrayList<>();

  /** The samples that belong to an earlier interval, by thread: see {@link PendingDraws}. */
  private final Map<Integer, EarlyDraw> earlyDraws = new HashMap<>();

  private record EarlyDraw(long nanos, double objects) {}

  EventReader(Intervals intervals, Settings settings, PendingDraws draws, UnsampledCpu unsampled) {
    this.profileAllocation = settings.profiles("alloc");
    this.intervals = intervals;
    this.resolver = new StackResolver(settings.get(Setting.STACK_DEPTH));
    this.draws = draws;
    this.unsampled = unsampled;
  }

  void read(JfrReader chunk, Window window) throws IOException {
    StackResolver.InChunk stacks = resolver.new InChunk(chunk);
    int cpuState = chunk.getEnumKey("jdk.types.ThreadState", "STATE_DEFAULT");
    for (Event event = chunk.readEvent(); event != null; event = chunk.readEvent()) {
      String threadName = Objects.requireNonNullElse(chunk.threads.get(event.tid), "");
      long threadId = Objects.requireNonNullElse(chunk.javaThreads.get(event.tid), 0L);
      CallStack stack = stacks.stack(event.stackTraceId, (int) event.classId());
      if (event instanceof ExecutionSample sample && sample.threadState == cpuState) {
        unsampled.addSampled(intervals.cpuNanos());
        add(window, Kind.CPU, intervals.cpuNanos(), stack, threadName, 0, 1);
      } else if (event instanceof ExecutionSample sample) {
        // The JVM's own threads idle all day, and would bury the application's.
        if (threadId == 0 || threadName.startsWith("pilotlight-")) {
          continue;
        }
        add(
            window,
            Kind.WALL,
            intervals.wallNanos(),
            stack,
            threadName,
            0,
            (double) sample.samples * (double) intervals.wallNanos());
      } else if (event instanceof AllocationSample sample) {
        long intervalBytes = draws.take(threadId);
        double objects = Weights.objectsPerSample(sample.allocationSize, intervalBytes);
        if (intervalBytes != intervals.allocBytes()) {
          earlyDraws.put(sample.tid, new EarlyDraw(sample.time, objects));
        }
        if (profileAllocation) {
          add(window, Kind.ALLOC, intervals.allocBytes(), stack, threadName, objects, objects * (double) sample.allocationSize);
        }
      } else if (event instanceof LiveObject object) {
        survivors.add(new Survivor(stack, window.labelsOfThread(threadName), object.allocationSize, objectsBehind(object), object.allocationTime));
      } else if (event instanceof ContendedLock wait) {
        double waits = Weights.waitsPerSample(wait.duration, intervals.lockNanos());
        add(window, Kind.LOCK, 1, stack, threadName, waits, waits * (double) wait.duration);
      }
    }
  }

  /** The engine stamps a live object just after its allocation sample. */
  private double objectsBehind(LiveObject object) {
    EarlyDraw early = earlyDraws.get(object.tid);
    return early != null && Math.abs(object.allocationTime - early.nanos()) < MICROSECONDS.toNanos(200)
        ? early.objects()
        : Weights.objectsPerSample(object.allocationSize, intervals.allocBytes());
  }

  /** Known once the last chunk has been read. */
  List<Survivor> survivors() {
    return survivors;
  }

  private static void add(
      Window window,
      Kind kind,
      long period,
      CallStack stack,
      String threadName,
      double count,
      double amount) {
    ProfileBuilder profile = window.profile(kind);
    profile.period(period);
    profile.add(stack, window.labelsOfThread(threadName), null, count, amount);
    window.countRecorded(1);
  }
}
