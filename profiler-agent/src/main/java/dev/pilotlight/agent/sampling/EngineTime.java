package dev.pilotlight.agent.sampling;

/**
 * Adds up what the engine spends, on the application's threads and on its own. Owned by the window
 * thread.
 *
 * <p>The engine times its stack walks. No constant would do: the rarer a walk, the colder the
 * caches that it finds, and the same stack then costs several times as much.
 */
final class EngineTime {
  /** The signal or callback around a walk, and storing the result. */
  private static final long NANOS_PER_SAMPLE = 8_000;

  /** Walks are timed by the clock. One that is slower than this has mostly waited for a core. */
  private static final long MAX_NANOS_PER_FRAME = 1_500;

  /** The engine's wall-clock thread lists the threads for each pass, and then visits each. */
  private static final long NANOS_PER_WALL_PASS = 100_000;

  private static final long NANOS_PER_WALL_VISIT = 3_000;

  private long samples;
  private long frames;
  private long walkNanos;
  private double wallPasses;
  private double wallVisits;

  void addSample(int depth) {
    samples++;
    frames += depth;
  }

  void addWalks(long nanos) {
    walkNanos += nanos;
  }

  void addWall(double passes, double visits) {
    wallPasses += passes;
    wallVisits += visits;
  }

  double samplesAndVisits() {
    return (double) samples + wallVisits;
  }

  double nanos() {
    return (double) (samples * NANOS_PER_SAMPLE + Math.min(walkNanos, frames * MAX_NANOS_PER_FRAME))
        + wallPasses * NANOS_PER_WALL_PASS
        + wallVisits * NANOS_PER_WALL_VISIT;
  }
}
