package dev.pilotlight.agent.gc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * The exact times of pauses, from the log. Notifications count whole milliseconds, in which nearly
 * every pause of ZGC and Shenandoah is 0. Owned by the window thread.
 */
final class LoggedPauses {

  private static final long NEAR_NANOS = MILLISECONDS.toNanos(3);

  /** A pause that ended at about the time when its line was written. */
  record Timing(long startNanos, long durationNanos) {}

  private final Deque<Timing> waiting = new ArrayDeque<>();

  static Optional<Timing> parse(String line, long nanos) {
    // "GC(7) Y: Pause Mark End 0.012ms", where the decimal point follows the locale.
    int pause = line.indexOf(" Pause ");
    int unit = line.length() - "ms".length();
    if (!line.startsWith("GC(")
        || !line.endsWith("ms")
        || pause < 0
        || pause > line.indexOf(')') + " Y: ".length()) {
      return Optional.empty();
    }
    long micros = Digits.before(line, unit);
    long millis = Digits.before(line, unit - ".000".length());
    if (micros < 0 || micros > 999 || millis < 0 || millis > Integer.MAX_VALUE) {
      return Optional.empty();
    }
    long durationNanos = 1_000_000 * millis + 1_000 * micros;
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
