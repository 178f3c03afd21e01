package dev.pilotlight.exporter.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The agent's only voice: single lines on stderr. Any thread may call it. */
public final class Log {
  private static final int MAX_DISTINCT_LINES = 200;
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();
  private static final Pattern CONTROL_CHARACTERS =
      Pattern.compile("[\\p{Cntrl}\\u0085\\u2028\\u2029]");

  // Not System.err: applications redirect that into loggers whose locks we must not take.
  private static final PrintStream STDERR =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private Log() {}

  /**
   * Call it early. A class that is first used in a full heap stays broken, and this one is needed
   * then.
   */
  public static void prepare() {
    // Calling it is what initialises the class.
  }

  public static void say(String message) {
    STDERR.print("[pilotlight] " + CONTROL_CHARACTERS.matcher(message).replaceAll(" ") + "\n");
  }

  /** Says a message unless it has been said before. */
  public static void once(String message) {
    if (SAID.size() < MAX_DISTINCT_LINES && SAID.add(message)) {
      say(message);
    }
  }

  /** Reports a fault from which the agent recovers by itself. Survives a full heap. */
  public static void fault(String activity, Throwable fault) {
    try {
      once(activity + " failed and will be tried again: " + fault);
    } catch (Throwable noRoomForTheMessage) {
      // The next attempt reports it, if it lasts.
    }
  }
}
