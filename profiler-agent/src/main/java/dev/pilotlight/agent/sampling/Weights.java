package dev.pilotlight.agent.sampling;

/** What one sample stands for: the inverse of the chance that it was taken. */
final class Weights {
  private Weights() {}

  /**
   * The JVM samples bytes at exponentially distributed distances. The engine's own weight, the
   * larger of size and interval, is 37% low for objects the size of the interval.
   */
  static double objectsPerSample(long sizeBytes, long intervalBytes) {
    // For nearly every object, the start of the series is exact to four digits, and far quicker.
    return sizeBytes < intervalBytes / 32
        ? (double) intervalBytes / (double) sizeBytes + 0.5
        : -1 / Math.expm1(-(double) sizeBytes / (double) intervalBytes);
  }

  /**
   * The engine samples the wait in which its sum of all waits passes a multiple of the interval.
   */
  static double waitsPerSample(long waitNanos, long intervalNanos) {
    return Math.max(1, (double) intervalNanos / (double) Math.max(1, waitNanos));
  }
}
