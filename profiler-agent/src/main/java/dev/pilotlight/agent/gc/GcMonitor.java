package dev.pilotlight.agent.gc;

import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.DiagnosticCommands;
import dev.pilotlight.agent.jvm.Host;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Feeds notifications and log lines to the collector's reader, a tick's worth at a time: just after
 * a collection the CPU's caches are cold, and waking for each one costs several times as much.
 * Owned by the window thread.
 */
public final class GcMonitor implements Source {

  private final Host host;
  private final GcFacts facts;
  private final Notifications notifications;
  private final CollectorReader reader;
  private final LoggedPauses loggedPauses = new LoggedPauses();
  private final List<GcEvent> waiting = new ArrayList<>();
  private @Nullable GcLog log;
  private String logSelection = "";
  private long usedBytes = Long.MAX_VALUE;
  private long countedNanos;
  private long allocatedBytes;

  /** Bytes a nanosecond, between the last two ticks that saw a collection. */
  private double allocationRate;

  private long bytesPerCollection;

  public GcMonitor(Host host, Settings settings, GcFacts facts, Consumer<String> warnings) {
    this.host = host;
    this.facts = facts;
    this.countedNanos = host.clock().nanos();
    this.allocatedBytes = host.counters().allocatedBytes();
    this.notifications = new Notifications(host);
    this.reader = readerFor(notifications.names(), settings);
    if (!settings.get(Setting.GC_LOG).equals("off")) {
      openLog(warnings);
    }
  }

  private CollectorReader readerFor(String names, Settings settings) {
    if (names.contains("G1 ")) {
      long regionBytes = Long.parseLong(DiagnosticCommands.vmOption("G1HeapRegionSize"));
      String log = settings.get(Setting.GC_LOG);
      boolean logMarking =
          log.equals("marking")
              || (log.equals("auto")
                  && Runtime.getRuntime().maxMemory() / regionBytes <= G1Reader.MAX_LOGGED_REGIONS);
      return new G1Reader(
          facts,
          regionBytes,
          logMarking,
          names.contains("G1 Concurrent GC"),
          settings.get(Setting.WINDOW_NANOS));
    }
    if (names.contains("ZGC")) {
      return new ZReader(facts);
    }
    if (names.contains("Shenandoah")) {
      return new ShenandoahReader(facts, names.contains("Young Gen"));
    }
    return names.contains("MarkSweep")
        ? new StopTheWorldReader(facts, new PromotionModel(facts.promotion()))
        : (gc, allocationRate) -> {};
  }

  private void openLog(Consumer<String> warnings) {
    logSelection = reader.logSelection(host.clock().nanos());
    try {
      log =
          logSelection.isEmpty()
              ? null
              : GcLog.open(new DiagnosticCommands(host.internals()), host.files(), logSelection);
    } catch (IOException | ReflectiveOperationException e) {
      warnings.accept(
          "the GC figures will be rougher: cannot open a GC log ("
              + e.getMessage()
              + "); set work.dir to a writable folder");
    }
  }

  @Override
  public void tick(Window window) throws IOException {
    // In this order, since a collection's lines are written before it is notified.
    notifications.drainTo(waiting, window.counts());
    measureAllocation();
    readLog();
    while (!waiting.isEmpty()) {
      onEvent(waiting.remove(0));
    }
  }

  @Override
  public void collect(Window window) throws IOException {
    tick(window);
  }

  private void measureAllocation() {
    int collections = 0;
    for (GcEvent gc : waiting) {
      collections += gc.type() == GcEvent.Type.PAUSE ? 0 : 1;
    }
    if (collections > 0) {
      long nowNanos = host.clock().nanos();
      long allocated = host.counters().allocatedBytes();
      allocationRate =
          (double) (allocated - allocatedBytes) / (double) Math.max(1, nowNanos - countedNanos);
      bytesPerCollection = (allocated - allocatedBytes) / collections;
      countedNanos = nowNanos;
      allocatedBytes = allocated;
    }
  }

  private void readLog() throws IOException {
    if (log == null) {
      return;
    }
    log.read(
        (line, nanos) -> {
          // Readers need both in order. A collection's lines are over once the next has ended.
          while (waiting.size() > 1 && nanos - waiting.get(1).endNanos() > 0) {
            onEvent(waiting.remove(0));
          }
          loggedPauses.onLine(line, nanos);
          reader.onLine(line, nanos);
        });
    String wanted = reader.logSelection(host.clock().nanos());
    if (!wanted.equals(logSelection)) {
      if (!log.select(wanted)) {
        log.close();
        log = null;
      }
      logSelection = wanted;
    }
  }

  private void onEvent(GcEvent gc) {
    if (gc.type() != GcEvent.Type.CYCLE) {
      facts.pauses().add(loggedPauses.refine(gc));
    }
    if (gc.type() != GcEvent.Type.PAUSE) {
      // Nothing is freed between two pauses, but a cycle frees while the application allocates.
      long garbageBytes =
          gc.type() == GcEvent.Type.CYCLE ? bytesPerCollection : gc.before().total() - usedBytes;
      facts
          .sweeps()
          .add(
              new Sweeps.Sweep(
                  gc.startNanos(),
                  Math.max(garbageBytes, gc.before().eden()),
                  gc.after().young(),
                  gc.after().total()));
      usedBytes = gc.after().total();
    }
    reader.onEvent(gc, allocationRate);
  }

  @Override
  public void stop(Window window) throws IOException {
    tick(window);
    close();
  }

  /** It may be called again. */
  public void close() throws IOException {
    try (GcLog closing = log) {
      log = null;
      notifications.close();
    }
  }
}
