package dev.pilotlight.agent.logging;

/** Stands in for {@code java.util.logging.Level}: see {@link Logger}. */
public enum Level {
  SEVERE,
  WARNING,
  INFO,
  FINE,
  FINER,
  FINEST
}
