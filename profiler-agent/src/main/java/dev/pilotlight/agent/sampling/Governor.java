package dev.pilotlight.agent.sampling;

/**
 * Decides how much wider the intervals must be for the agent to stay inside its budget. It backs
 * off as soon as an overrun adds up, and comes back a step a minute. Owned by the window thread.
 */
final class Governor {
  /** The floor: never fewer than an eighth of the usual samples. */
  static final int MAX_SLOWDOWN = 8;

  /**
   * CPU sampling gives way two steps later than the other kinds, and less: a thread's timer first
   * fires after a whole interval, so a wider one misses more short threads.
   */
  private static final int CPU_DELAY = 4;

  private static final int MAX_LEVEL = 16;

  /** Loading and compiling the agent is paid once, and wider intervals would not make it less. */
  private static final double START_UP_SECONDS = 15;

  /** An overrun is forgiven until it adds up to this many seconds of budget. */
  private static final double MAX_DEBT_SECONDS = 10;

  private static final double RECOVERY_SECONDS = 60;

  /** A change aims at this share of the budget, so that the next one is far off. */
  private static final double AIM = 0.8;

  /** Sampling that takes less of the budget than this is not worth giving up. */
  private static final double NEGLIGIBLE = 0.1;

  private int level = 1;
  private boolean settling;
  private double ageSeconds;
  private double debtSeconds;
  private double calmSeconds;

  /** Takes the cost over a stretch of time, and returns whether the intervals must change. */
  boolean observe(Cost cost, double seconds) {
    boolean startingUp = ageSeconds < START_UP_SECONDS;
    ageSeconds += seconds;
    // The window after a change still pays for converting the one before.
    if (startingUp || settling) {
      settling = false;
      return false;
    }
    debtSeconds = Math.max(0, debtSeconds + (cost.cores() / cost.budgetCores() - 1) * seconds);
    calmSeconds = isAffordable(cost, 0.5) ? calmSeconds + seconds : 0;
    int before = level;
    if (calmSeconds >= RECOVERY_SECONDS && level > 1) {
      level /= 2;
      calmSeconds = 0;
    } else if (debtSeconds > MAX_DEBT_SECONDS) {
      debtSeconds = 0;
      while (level < MAX_LEVEL && !isAffordable(cost, (double) level / before)) {
        level *= 2;
      }
    }
    settling = level != before;
    return settling;
  }

  /** Whether intervals so many times as wide as now would do. */
  private static boolean isAffordable(Cost cost, double factor) {
    double samplingCores = cost.samplingCores() / factor;
    return samplingCores < NEGLIGIBLE * cost.budgetCores()
        || cost.cores() - cost.samplingCores() + samplingCores < AIM * cost.budgetCores();
  }

  int slowdown() {
    return Math.min(level, MAX_SLOWDOWN);
  }

  int cpuSlowdown() {
    return Math.max(1, level / CPU_DELAY);
  }
}
