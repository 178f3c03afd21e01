package dev.pilotlight.agent.sampling;

/**
 * An interval that holds a budget of samples a second, given a load in the interval's own unit:
 * bytes allocated, or nanoseconds lived by threads. Owned by the window thread.
 *
 * <p>A change costs a restart, so it asks for one eagerly only while the process is young. Later it
 * lets a burst pass, and waits a minute before it trusts a lull.
 */
final class AdaptiveInterval {
  private static final double YOUNG_SECONDS = 10;
  private static final double TOLERANCE = 1.6;

  private final double samplesPerSecond;
  private final long min;
  private final long max;
  private long interval;
  private long floor;
  private int slowdown = 1;
  private double ageSeconds;
  private double excessSamples;
  private double latestRate;
  private double periodLoad;
  private double periodSeconds;
  private double settledRate;

  AdaptiveInterval(double samplesPerSecond, long min, long max, double expectedRate) {
    this.samplesPerSecond = samplesPerSecond;
    this.min = min;
    this.max = max;
    this.settledRate = expectedRate;
    this.interval = idealFor(expectedRate);
  }

  static AdaptiveInterval fixed(long interval) {
    return new AdaptiveInterval(1, interval, interval, 0);
  }

  /** One that follows no load, but yields to the governor. */
  static AdaptiveInterval steady(long interval) {
    return new AdaptiveInterval(1, interval, interval * Governor.MAX_SLOWDOWN, 0);
  }

  boolean isOn() {
    return interval > 0;
  }

  double samplesIn(double load) {
    return isOn() ? load / (double) interval : 0;
  }

  double fixedSamplesIn(double load) {
    return min == max ? samplesIn(load) : 0;
  }

  void observe(double load, double seconds) {
    ageSeconds += seconds;
    latestRate = load / seconds;
    excessSamples =
        Math.max(
            0, excessSamples + samplesIn(load) * slowdown - TOLERANCE * samplesPerSecond * seconds);
    periodLoad += load;
    periodSeconds += seconds;
    if (periodSeconds >= (ageSeconds < YOUNG_SECONDS ? 2 : 60)) {
      settledRate = periodLoad / periodSeconds;
      startPeriod();
    }
  }

  /** A lower limit from outside, which a fixed interval ignores. */
  void floor(long newFloor) {
    floor = newFloor;
  }

  /** Makes the next interval so many times as wide, up to the upper limit. */
  void slowdown(int factor) {
    slowdown = factor;
  }

  boolean wantsChange() {
    double ratio = (double) next() / (double) Math.max(1, interval);
    return isOn() && (ratio > TOLERANCE || ratio < 1 / (TOLERANCE * TOLERANCE));
  }

  /** Returns the interval for a recording that starts now. */
  long retune() {
    if (isOverBudget()) {
      settledRate = latestRate;
      startPeriod();
    }
    excessSamples = 0;
    interval = idealFor(settledRate);
    return interval;
  }

  private long next() {
    return idealFor(isOverBudget() ? latestRate : settledRate);
  }

  private boolean isOverBudget() {
    double allowanceSeconds = ageSeconds < YOUNG_SECONDS ? 0.25 : 60;
    return excessSamples > allowanceSeconds * samplesPerSecond && latestRate > settledRate;
  }

  private void startPeriod() {
    periodLoad = 0;
    periodSeconds = 0;
  }

  private long idealFor(double rate) {
    long wanted = Math.min(max, Math.max(min, Math.round(rate / samplesPerSecond)));
    return Math.min(max, Math.max(floor, slowdown * wanted));
  }
}
