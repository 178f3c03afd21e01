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

  /**
   * Walks are timed by the clock, which also runs while a thread waits for a core. So on average
   * they count for no more than cold walks take.
   */
  private static final long MAX_NANOS_PER_WALK = 30_000;

  private static final long MAX_NANOS_PER_FRAME = 350;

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
    return (double) (samples * NANOS_PER_SAMPLE + plausibleWalkNanos())
        + wallPasses * NANOS_PER_WALL_PASS
        + wallVisits * NANOS_PER_WALL_VISIT;
  }

  /**
   * A time far past the limit is mostly waiting, and tells nothing: the walks count as middling.
   */
  private long plausibleWalkNanos() {
    long limit = samples * MAX_NANOS_PER_WALK + frames * MAX_NANOS_PER_FRAME;
    return walkNanos > 2 * limit ? limit / 2 : Math.min(walkNanos, limit);
  }
}
