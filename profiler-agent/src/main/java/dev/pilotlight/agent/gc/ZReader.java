package dev.pilotlight.agent.gc;

import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** ZGC, with or without generations. Its log counts in whole megabytes, rounded down. */
final class ZReader implements CollectorReader {
  private static final Pattern ROW =
      Pattern.compile(
          "GC\\((\\d+)\\) ([yYO]:)? *(Live|Promoted): +- +(?:- +)?(\\d{1,9})M \\(\\d+%\\)(?:.*"
              + " (\\d{1,9})M \\(\\d+%\\))?[ -]*");
  private static final Pattern MARK_START = Pattern.compile("GC\\(\\d+\\) (Y: )?Pause Mark Start");

  private final GcFacts facts;
  private String youngCycle = "";
  private long youngLiveBytes;
  private long cyclesWithoutRow;
  private OptionalLong markStartNanos = OptionalLong.empty();

  ZReader(GcFacts facts) {
    this.facts = facts;
  }

  @Override
  public String logSelection(long nowNanos) {
    return "gc+heap=info,gc+phases=info";
  }

  @Override
  public void onLine(String line, long nanos) {
    if (line.contains("Pause Mark Start") && MARK_START.matcher(line).lookingAt()) {
      markStartNanos = OptionalLong.of(nanos);
    }
    if (!line.contains("Live:") && !line.contains("Promoted:")) {
      return;
    }
    Matcher row = ROW.matcher(line);
    if (!row.matches() || row.group(5) == null) {
      return;
    }
    String generation = Objects.requireNonNullElse(row.group(2), "");
    if (row.group(3).equals("Promoted")) {
      cyclesWithoutRow = 0;
      facts.promotion().add(bytes(row.group(5)), 0);
    } else if (generation.equals("Y:")) {
      youngCycle = row.group(1);
      youngLiveBytes = bytes(row.group(4));
    } else if (markStartNanos.isPresent()
        && (generation.isEmpty() || (generation.equals("O:") && row.group(1).equals(youngCycle)))) {
      facts
          .liveSet()
          .add(youngLiveBytes + bytes(row.group(4)), Quality.MARKED, markStartNanos.getAsLong());
    }
  }

  private static long bytes(String megabytes) {
    long whole = Long.parseLong(megabytes);
    return whole == 0 ? 0 : (whole << 20) + (1 << 19);
  }

  @Override
  public void onEvent(GcEvent gc, double allocationRate) {
    if (gc.type() != GcEvent.Type.CYCLE) {
      return;
    }
    if (++cyclesWithoutRow > 3) {
      facts.promotion().loseTrack(); // The log has been switched off.
    }
    facts.liveSet().add(gc.after().total(), Quality.UNCOLLECTED, gc.endNanos());
    if (!gc.name().contains("Minor")) {
      facts.sweeps().oldCollected(gc.startNanos());
      // Minor cycles within a major one have already freed most of what was allocated during it.
      double allocatedBytes =
          Math.min(
              (double) (gc.name().contains("Major") ? gc.after().young() : gc.after().total()),
              allocationRate * (double) (gc.endNanos() - gc.startNanos()));
      if (allocatedBytes < (double) gc.after().total()) {
        facts
            .liveSet()
            .add(gc.after().total() - (long) allocatedBytes, Quality.ESTIMATE, gc.startNanos());
      }
    }
  }
}
