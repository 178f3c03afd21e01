package dev.pilotlight.agent.gc;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.Job;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The GC thread's work: feeds notifications and log lines to the collector's reader. */
public final class GcMonitor implements Job {
  private static final long POLL_MILLIS = 1_000;

  private final Host host;
  private final GcFacts facts;
  private final Notifications notifications;
  private final CollectorReader reader;
  private final LoggedPauses loggedPauses = new LoggedPauses();
  private @Nullable GcLog log;
  private String logSelection = "";
  private long collectedNanos;
  private long allocatedBytes;

  public GcMonitor(Host host, Settings settings, GcFacts facts, Consumer<String> warnings) {
    this.host = host;
    this.facts = facts;
    this.collectedNanos = host.clock().nanos();
    this.allocatedBytes = host.counters().allocatedBytes();
    this.notifications = new Notifications(host.clock());
    this.reader = readerFor(notifications.names(), settings);
    if (!settings.get(Setting.GC_LOG).equals("off")) {
      openLog(warnings);
    }
  }

  private CollectorReader readerFor(String names, Settings settings) {
    if (names.contains("G1 ")) {
      long regionBytes =
          Long.parseLong(
              ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                  .getVMOption("G1HeapRegionSize")
                  .getValue());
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
  public void step() throws IOException, InterruptedException {
    GcEvent gc = notifications.poll(POLL_MILLIS);
    readLog();
    if (gc != null) {
      onEvent(gc);
    }
  }

  private void readLog() throws IOException {
    if (log == null) {
      return;
    }
    log.read(
        (line, nanos) -> {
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
    double allocationRate = 0;
    if (gc.type() != GcEvent.Type.PAUSE) {
      long nowNanos = host.clock().nanos();
      long allocated = host.counters().allocatedBytes();
      allocationRate =
          (double) (allocated - allocatedBytes) / (double) Math.max(1, nowNanos - collectedNanos);
      facts
          .sweeps()
          .add(
              new Sweeps.Sweep(
                  gc.startNanos(),
                  Math.max(allocated - allocatedBytes, gc.before().eden()),
                  gc.after().young(),
                  gc.after().total()));
      collectedNanos = nowNanos;
      allocatedBytes = allocated;
    }
    reader.onEvent(gc, allocationRate);
  }

  @Override
  public void finish() throws Exception {
    try (GcLog closing = log) {
      notifications.close();
    }
  }
}
