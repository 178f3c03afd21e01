package dev.pilotlight.agent.gc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** G1: promotion and marked bytes from the log, and rougher figures from notifications alone. */
final class G1Reader implements CollectorReader {
  /**
   * The table has a line for each region. With more, it adds about 10 ms to a cycle's two pauses.
   */
  static final int MAX_LOGGED_REGIONS = 2_560;

  private static final int WINDOWS_PER_LOGGED_MARKING = 6;
  private static final long NEAR_NANOS = MILLISECONDS.toNanos(2);

  /** What the log says of one young pause. */
  private record Logged(
      long startNanos, long endNanos, long copiedToOldBytes, boolean mixed, boolean failed) {}

  private final GcFacts facts;
  private final PromotionModel model;
  private final StopTheWorldReader fullCollections;
  private final G1LivenessTable table = new G1LivenessTable();
  private final Deque<Logged> logged = new ArrayDeque<>();
  private final long regionBytes;
  private final boolean logMarking;
  private final boolean remarksNotified;
  private final long markingGapNanos;
  private long copiedToOldBytes;
  private int copiedLines;
  private long markingStartNanos;
  private OptionalLong loggedMarkingNanos = OptionalLong.empty();
  private @Nullable Reading trough;
  private boolean hasMarked;
  private boolean logWorks;
  private long markingPauses;
  private long previousOldBytes = Long.MAX_VALUE;

  G1Reader(
      GcFacts facts,
      long regionBytes,
      boolean logMarking,
      boolean remarksNotified,
      long windowNanos) {
    this.facts = facts;
    this.model = new PromotionModel(facts.promotion());
    this.fullCollections = new StopTheWorldReader(facts, model);
    this.regionBytes = regionBytes;
    this.logMarking = logMarking;
    this.remarksNotified = remarksNotified;
    this.markingGapNanos = WINDOWS_PER_LOGGED_MARKING * windowNanos;
    facts.sweeps().largestYoungBytes(regionBytes / 2);
  }

  @Override
  public String logSelection(long nowNanos) {
    // The table lengthens the Remark and Cleanup pauses.
    boolean due =
        logMarking
            && (loggedMarkingNanos.isEmpty()
                || nowNanos - loggedMarkingNanos.getAsLong() >= markingGapNanos);
    return "gc=info,gc+plab=debug,gc+liveness=" + (due ? "trace" : "off");
  }

  @Override
  public void onLine(String line, long nanos) {
    String text = line.substring(line.indexOf(' ') + 1);
    if (text.startsWith("###")) {
      loggedMarkingNanos = OptionalLong.of(nanos);
      table
          .onRow(text.substring(3).strip())
          .ifPresent(
              bytes ->
                  facts
                      .liveSet()
                      .add(
                          bytes,
                          Quality.MARKED,
                          markingStartNanos == 0 ? nanos : markingStartNanos));
    } else if (text.startsWith("Old ")) {
      String label = text.startsWith("Old PLAB allocation:") ? ", used: " : ", direct allocated: ";
      int at = text.indexOf(label);
      long bytes = at < 0 ? -1 : Digits.before(text, text.indexOf('B', at));
      if (bytes >= 0) {
        copiedToOldBytes += bytes;
        copiedLines++;
      }
    } else if (text.startsWith("Pause Young")) {
      onYoungLine(line, nanos);
    } else if (text.equals("Concurrent Mark Cycle")) {
      markingStartNanos = nanos;
    } else if (text.startsWith("Pause Remark") || text.startsWith("Pause Cleanup")) {
      onMarkingPause(line, nanos);
    }
  }

  private void onYoungLine(String text, long nanos) {
    if (copiedLines == 2 && logged.size() < Notifications.MAX_WAITING) {
      logged.addLast(
          new Logged(
              LoggedPauses.parse(text, nanos).map(LoggedPauses.Timing::startNanos).orElse(nanos),
              nanos,
              copiedToOldBytes,
              text.contains("(Mixed)"),
              text.contains("Evacuation Failure")));
    }
    copiedToOldBytes = 0;
    copiedLines = 0;
  }

  private void onMarkingPause(String line, long nanos) {
    if (!remarksNotified) {
      LoggedPauses.parse(line, nanos)
          .ifPresent(
              pause ->
                  facts
                      .pauses()
                      .add(
                          new Pauses.Pause(
                              "G1 Concurrent GC",
                              "end of concurrent GC pause",
                              pause.startNanos(),
                              pause.durationNanos())));
    }
    if (line.contains("Remark")) {
      onRemark(markingStartNanos == 0 ? nanos : markingStartNanos);
    }
  }

  private void onRemark(long markingNanos) {
    if (hasMarked && trough != null) {
      facts.liveSet().add(trough.bytes(), Quality.UPPER_BOUND, trough.nanos());
    }
    hasMarked = true;
    trough = null;
    facts.sweeps().oldCollected(markingNanos);
  }

  @Override
  public void onEvent(GcEvent gc, double allocationRate) {
    if (gc.type() == GcEvent.Type.YOUNG) {
      countPromotion(gc);
      facts.liveSet().add(gc.after().total(), Quality.UNCOLLECTED, gc.endNanos());
      if (trough == null || gc.after().total() < trough.bytes()) {
        trough = new Reading(gc.after().total(), Quality.UPPER_BOUND, gc.endNanos());
      }
    } else if (gc.type() == GcEvent.Type.PAUSE) {
      // Remark and Cleanup look alike, and take turns.
      if (!logWorks && markingPauses++ % 2 == 0) {
        onRemark(gc.startNanos());
      }
    } else {
      fullCollections.onEvent(gc, allocationRate);
    }
    previousOldBytes = gc.after().old();
  }

  private void countPromotion(GcEvent gc) {
    while (!logged.isEmpty() && logged.getFirst().endNanos() < gc.endNanos() - NEAR_NANOS) {
      logged.removeFirst();
    }
    // If this collection has no line, the first is a later one's.
    Logged log =
        !logged.isEmpty() && logged.getFirst().startNanos() < gc.endNanos() + NEAR_NANOS
            ? logged.removeFirst()
            : null;
    logWorks = log != null;
    if (log == null) {
      // Humongous arrays made since the last collection are taken to die in this one.
      long humongousBytes = gc.before().old() - previousOldBytes;
      long growthBytes = gc.oldGrowth() + (humongousBytes >= regionBytes ? humongousBytes : 0);
      if (growthBytes < 0) {
        model.mixed(gc, 0, Long.MAX_VALUE);
      } else {
        model.young(gc, growthBytes);
      }
    } else if (log.mixed() || log.failed()) {
      // A mixed collection also copies from old to old, and a failed one promotes without copying.
      long atMostBytes = log.failed() ? Long.MAX_VALUE : log.copiedToOldBytes();
      model.mixed(
          gc,
          log.mixed()
              ? Math.min(log.copiedToOldBytes(), Math.max(0, gc.oldGrowth()))
              : log.copiedToOldBytes(),
          atMostBytes);
    } else {
      model.young(gc, log.copiedToOldBytes());
    }
  }
}
