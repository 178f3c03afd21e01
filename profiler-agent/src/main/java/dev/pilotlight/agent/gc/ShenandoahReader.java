package dev.pilotlight.agent.gc;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Shenandoah. With generations, nothing tells a young cycle from an old one, or gives marked bytes.
 */
final class ShenandoahReader implements CollectorReader {
  private static final Pattern EXPECTED_LIVE =
      Pattern.compile("GC\\((\\d{1,18})\\) Pacer for Mark\\. Expected Live: (\\d{1,9})([BKMG]),");

  private static final int STEADY_CYCLES = 4;

  private final GcFacts facts;
  private final boolean generational;
  private long previousCycle = Long.MIN_VALUE;
  private long previousMarkNanos;
  private long previousBytes;
  private int steadyCycles;

  ShenandoahReader(GcFacts facts, boolean generational) {
    this.facts = facts;
    this.generational = generational;
  }

  @Override
  public String logSelection(long nowNanos) {
    return generational ? "gc=info" : "gc=info,gc+ergo=info";
  }

  /**
   * The pacer expects the mean of what the last five cycles marked, which is good only if they
   * agree.
   */
  @Override
  public void onLine(String line, long nanos) {
    Matcher pacer = EXPECTED_LIVE.matcher(line);
    if (pacer.lookingAt()) {
      long cycle = Long.parseLong(pacer.group(1));
      int shift = 10 * "BKMG".indexOf(pacer.group(3));
      long bytes = Long.parseLong(pacer.group(2)) << shift;
      // The mean moves by a fifth of the difference between its newest and oldest cycles.
      boolean steady = Math.abs(bytes - previousBytes) <= Math.max(1L << shift, bytes / 100);
      // A cycle that was cut short has marked only a part.
      steadyCycles = steady && cycle == previousCycle + 1 ? steadyCycles + 1 : 0;
      if (steadyCycles >= STEADY_CYCLES) {
        facts.liveSet().add(bytes, Quality.MARKED, previousMarkNanos);
      }
      previousBytes = bytes;
      previousCycle = cycle;
      previousMarkNanos = nanos;
    } else if (line.contains("Pause Degenerated") || line.contains("Pause Full")) {
      previousCycle = Long.MIN_VALUE;
    }
  }

  @Override
  public void onEvent(GcEvent gc, double allocationRate) {
    if (gc.type() != GcEvent.Type.CYCLE) {
      return;
    }
    facts
        .liveSet()
        .add(
            gc.after().total(),
            generational ? Quality.UNCOLLECTED : Quality.UPPER_BOUND,
            gc.endNanos());
    if (generational) {
      facts.promotion().add(Math.max(0, gc.oldGrowth()), 0);
    }
    if (!generational || gc.oldGrowth() < 0) {
      facts.sweeps().oldCollected(gc.startNanos());
    }
  }
}
