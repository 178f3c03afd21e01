package dev.pilotlight.agent.gc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The exact times of pauses, from the log. Notifications count whole milliseconds, in which nearly
 * every pause of ZGC and Shenandoah is 0. Owned by the window thread.
 */
final class LoggedPauses {
  private static final Pattern PAUSE =
      Pattern.compile("GC\\(\\d+\\) (?:[yYO]: )?Pause .* (\\d{1,9}[.,]\\d{3})ms");
  private static final long NEAR_NANOS = MILLISECONDS.toNanos(3);

  /** A pause that ended at about the time when its line was written. */
  record Timing(long startNanos, long durationNanos) {}

  private final Deque<Timing> waiting = new ArrayDeque<>();

  static Optional<Timing> parse(String line, long nanos) {
    if (!line.endsWith("ms")) {
      return Optional.empty();
    }
    Matcher pause = PAUSE.matcher(line);
    if (!pause.matches()) {
      return Optional.empty();
    }
    long durationNanos = 1_000 * Long.parseLong(pause.group(1).replace(".", "").replace(",", ""));
    return Optional.of(new Timing(nanos - durationNanos, durationNanos));
  }

  void onLine(String line, long nanos) {
    parse(line, nanos).ifPresent(waiting::addLast);
    if (waiting.size() > Notifications.MAX_WAITING) {
      waiting.removeFirst();
    }
  }

  /** The pause as notified, with the log's times if it has a line that fits. */
  Pauses.Pause refine(GcEvent gc) {
    long durationNanos = gc.endNanos() - gc.startNanos();
    while (!waiting.isEmpty() && waiting.getFirst().startNanos() - gc.startNanos() < NEAR_NANOS) {
      Timing logged = waiting.removeFirst();
      if (gc.startNanos() - logged.startNanos() < NEAR_NANOS
          && Math.abs(logged.durationNanos() - durationNanos) < NEAR_NANOS / 2) {
        return new Pauses.Pause(
            gc.name(), gc.action(), logged.startNanos(), logged.durationNanos());
      }
    }
    return new Pauses.Pause(gc.name(), gc.action(), gc.startNanos(), durationNanos);
  }
}
