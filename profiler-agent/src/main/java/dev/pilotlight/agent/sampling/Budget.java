package dev.pilotlight.agent.sampling;

/** Has the governor slow the pace when the agent costs too much. Owned by the window thread. */
final class Budget {
  private final Governor governor = new Governor();
  private final CostMeter meter;
  private final Pace pace;
  private long governedNanos;

  Budget(CostMeter meter, Pace pace, long nowNanos) {
    this.meter = meter;
    this.pace = pace;
    this.governedNanos = nowNanos;
  }

  /**
   * Returns true if the next recording must have other intervals. Call it only as a window closes,
   * and then restart: a CPU profile has one period.
   */
  boolean govern(long nowNanos, SamplerStatus status) {
    long elapsedNanos = Math.max(1, nowNanos - governedNanos);
    governedNanos = nowNanos;
    Cost cost = meter.take(elapsedNanos, pace.takeFixedSamples());
    status.cost(cost);
    boolean changed = governor.observe(cost, elapsedNanos / 1e9);
    pace.slowdown(governor.cpuSlowdown(), governor.slowdown());
    return changed;
  }
}
