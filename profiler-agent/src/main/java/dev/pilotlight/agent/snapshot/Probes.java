package dev.pilotlight.agent.snapshot;

import dev.pilotlight.agent.aggregate.SampleContext;
import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.StableNames;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.jvm.Handoff;
import dev.pilotlight.api.StackSnapshot;
import dev.pilotlight.exporter.log.Log;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The API's {@code probes} service. Application threads queue captures; the window thread resolves
 * them.
 */
public final class Probes implements BiFunction<String, String, LongConsumer>, Source {
  /** Shared by the probes that are in use. */
  static final int CAPTURES_PER_SECOND = 1_000;

  private static final int MAX_PROBES = 32;
  private static final int MAX_REMEMBERED_FRAMES = 20_000;

  /** A capture waits for the window's end, by when its span may have its final name. */
  private static final int MAX_WAITING_FOR_SPANS = 2_048;

  private static final CallStack NO_ROOM = CallStack.marker("[dropped]");

  private record Capture(
      ProbeRecorder probe,
      StackSnapshot stack,
      double weight,
      String threadName,
      @Nullable SampleContext context) {}

  private final Function<Thread, @Nullable SampleContext> contextOf;

  private final Map<String, ProbeRecorder> byName = new ConcurrentHashMap<>();
  private final Handoff<Capture> queue = new Handoff<>(4096);

  private volatile int maxDepth;
  private final Handoff<String> refusals = new Handoff<>(64);

  // Owned by the window thread.
  private final Map<StackTraceElement, Frame> frames = new HashMap<>();
  private final List<Capture> inOpenSpans = new ArrayList<>();
  private long retunedNanos = System.nanoTime();

  public Probes(Function<Thread, @Nullable SampleContext> contextOf) {
    this.contextOf = contextOf;
  }

  /** Starts recording. */
  public void open(int stackDepth) {
    maxDepth = stackDepth;
    byName.values().forEach(probe -> probe.retune(CAPTURES_PER_SECOND, 1));
  }

  @Override
  public LongConsumer apply(String name, String unit) {
    Kind kind = Kind.probe(name, unit);
    if (!byName.containsKey(name) && byName.size() < MAX_PROBES) {
      byName.putIfAbsent(name, new ProbeRecorder(kind, this, maxDepth > 0));
    }
    ProbeRecorder probe = byName.get(name);
    if (probe != null && probe.kind.valueTypes().get(0).unit().equals(unit)) {
      return probe;
    }
    // The window thread says it: this one belongs to the application.
    refusals.offer(
        "probe '"
            + name
            + "' is ignored: "
            + (probe == null
                ? "there are " + MAX_PROBES + " probes already"
                : "that name has another unit"));
    return value -> {};
  }

  int maxDepth() {
    return maxDepth;
  }

  boolean offer(ProbeRecorder probe, StackSnapshot stack, double weight) {
    Thread thread = Thread.currentThread();
    return queue.offer(
        new Capture(probe, stack, weight, thread.getName(), contextOf.apply(thread)));
  }

  @Override
  public void tick(Window window) {
    if (byName.isEmpty()) {
      return;
    }
    drain(window);
    long nowNanos = System.nanoTime();
    double seconds = (nowNanos - retunedNanos) / 1e9;
    if (seconds > 0.1) {
      retunedNanos = nowNanos;
      boolean over =
          byName.values().stream().mapToDouble(ProbeRecorder::calls).sum()
              > CAPTURES_PER_SECOND * seconds;
      long inUse = over ? byName.values().stream().filter(probe -> probe.calls() > 0).count() : 1;
      byName
          .values()
          .forEach(
              probe ->
                  probe.retune(
                      (double) CAPTURES_PER_SECOND / (double) inUse, Math.min(seconds, 1.5)));
    }
    refusals.drain(Log::once);
  }

  @Override
  public void collect(Window window) {
    drain(window);
    inOpenSpans.forEach(capture -> add(window, capture));
    inOpenSpans.clear();
  }

  private void add(Window window, Capture capture) {
    window.add(
        capture.probe().kind,
        stackOf(capture.stack()),
        window.labelsOfThread(capture.threadName()),
        capture.context(),
        0,
        capture.weight());
  }

  private void drain(Window window) {
    int queued =
        queue.drain(
            capture -> {
              SampleContext context = capture.context();
              if (context != null
                  && context.endpoint().equals(SampleContext.UNFINISHED)
                  && inOpenSpans.size() < MAX_WAITING_FOR_SPANS) {
                inOpenSpans.add(capture);
              } else {
                add(window, capture);
              }
            });
    for (ProbeRecorder probe : byName.values()) {
      window.profile(probe.kind).add(NO_ROOM, Labels.NONE, null, 0, probe.overflow.sumThenReset());
    }
    long overflowed = queue.takeRefusals();
    if (queued + overflowed > 0) {
      window.countRecorded(queued + overflowed);
      window.counts().taken.add("probe", queued + overflowed);
      window.counts().folded.add("probe_queue_full", overflowed);
    }
  }

  @Override
  public void stop(Window window) {
    maxDepth = 0;
    byName.values().forEach(ProbeRecorder::pause);
    collect(window);
  }

  private CallStack stackOf(StackSnapshot snapshot) {
    if (frames.size() > MAX_REMEMBERED_FRAMES) {
      frames.clear();
    }
    CallStack stack =
        CallStack.of(
            snapshot.frames().stream()
                .map(element -> frames.computeIfAbsent(element, StableNames::frameOf))
                .toArray(Frame[]::new));
    return snapshot.isTruncated() ? stack.withRoot(Frame.TRUNCATED) : stack;
  }
}
