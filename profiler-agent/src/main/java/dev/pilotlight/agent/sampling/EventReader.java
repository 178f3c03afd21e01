package dev.pilotlight.agent.sampling;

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

/** Weighs one recording's events and adds them to the window. Owned by the window thread. */
final class EventReader {
  private final Intervals intervals;
  private final StackResolver resolver;
  private final PendingDraws draws;
  private final UnsampledCpu unsampled;

  EventReader(Intervals intervals, int maxDepth, PendingDraws draws, UnsampledCpu unsampled) {
    this.intervals = intervals;
    this.resolver = new StackResolver(maxDepth);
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
        double objects = Weights.objectsPerSample(sample.allocationSize, draws.take(threadId));
        add(
            window,
            Kind.ALLOC,
            intervals.allocBytes(),
            stack,
            threadName,
            objects,
            objects * (double) sample.allocationSize);
      } else if (event instanceof ContendedLock wait) {
        double waits = Weights.waitsPerSample(wait.duration, intervals.lockNanos());
        add(window, Kind.LOCK, 1, stack, threadName, waits, waits * (double) wait.duration);
      }
    }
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
