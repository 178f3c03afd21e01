package dev.pilotlight.agent.sampling;

/** The mean distance between samples of each kind. Zero switches a kind off. */
public record Intervals(long cpuNanos, long wallNanos, long allocBytes, long lockNanos) {
  String asEngineOptions() {
    StringBuilder options = new StringBuilder();
    if (cpuNanos > 0) {
      // ctimer times each thread and needs no privileges; macOS has only itimer.
      options
          .append(",event=")
          .append(Engine.LINUX ? "ctimer" : "itimer")
          .append(",interval=")
          .append(cpuNanos);
    }
    if (wallNanos > 0) {
      options.append(",wall=").append(wallNanos);
    }
    if (allocBytes > 0) {
      options.append(",alloc=").append(allocBytes);
    }
    if (lockNanos > 0) {
      options.append(",lock=").append(lockNanos);
    }
    return options.toString();
  }
}
