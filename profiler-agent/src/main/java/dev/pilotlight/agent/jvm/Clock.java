package dev.pilotlight.agent.jvm;

import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;

/**
 * The one clock. Everything is stamped in monotonic nanoseconds, as the engine's samples are, and
 * becomes wall time only on the way out, by an offset measured then. A step of the wall clock or a
 * suspended machine therefore moves all stamps together and distorts no duration.
 */
public final class Clock {
  public static final Clock SYSTEM = new Clock(System::nanoTime, java.time.Clock.systemUTC());

  private final LongSupplier monotonic;
  private final InstantSource wall;

  public Clock(LongSupplier monotonic, InstantSource wall) {
    this.monotonic = monotonic;
    this.wall = wall;
  }

  public long nanos() {
    return monotonic.getAsLong();
  }

  /** What to add to a stamp to get wall time now: the tightest of a few readings. */
  public long epochOffsetNanos() {
    long offset = 0;
    long tightest = Long.MAX_VALUE;
    for (int i = 0; i < 3; i++) {
      long before = nanos();
      Instant now = wall.instant();
      long spread = nanos() - before;
      if (spread < tightest) {
        tightest = spread;
        offset =
            java.time.temporal.ChronoUnit.NANOS.between(Instant.EPOCH, now) - (before + spread / 2);
      }
    }
    return offset;
  }
}
