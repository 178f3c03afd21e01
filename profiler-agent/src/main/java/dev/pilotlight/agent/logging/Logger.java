package dev.pilotlight.agent.logging;

import dev.pilotlight.exporter.log.Log;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for {@code java.util.logging.Logger} in the libraries that we bundle, whose references
 * the build rewrites. Using the real one would fix the {@code LogManager} before the application
 * has chosen its own. Severe messages go to our log, and the rest nowhere.
 */
public final class Logger {
  private static final Logger SHARED = new Logger();

  private Logger() {}

  public static Logger getLogger(String name) {
    return SHARED;
  }

  public boolean isLoggable(Level level) {
    return level == Level.SEVERE;
  }

  public void log(Level level, String message) {
    if (isLoggable(level)) {
      Log.once(message);
    }
  }

  public void log(Level level, String message, @Nullable Throwable cause) {
    log(level, message + " " + cause);
  }

  public void log(Level level, String message, Object parameter) {
    log(level, message);
  }

  public void log(Level level, String message, Object[] parameters) {
    log(level, message);
  }

  public void warning(String message) {}

  public void info(String message) {}

  public void fine(String message) {}
}
