package dev.pilotlight.cli.report;

import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Units;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import java.util.regex.Pattern;

/** Profiles as text. */
public final class TextReport {
  private static final Pattern CONTROL_CHARACTERS = Pattern.compile("\\p{Cc}");

  private TextReport() {}

  public static void print(Summary summary, PrintWriter out) {
    DoubleFunction<String> amount =
        value -> Units.format(value / (double) summary.snapshots(), summary.unit());
    double percent = 100.0 / (double) summary.total();
    out.printf(
        "%s: %s %s%n",
        printable(summary.type()),
        amount.apply((double) summary.total()),
        summary.snapshots() > 1 ? "on average for one JVM" : "in all");
    if (summary.changes().isEmpty()) {
      out.printf("%12s %7s %12s %7s  %s%n", "self", "", "total", "", "method");
      summary
          .methods()
          .forEach(
              method ->
                  out.printf(
                      Locale.ROOT,
                      "%12s %6.1f%% %12s %6.1f%%  %s%n",
                      amount.apply((double) method.self()),
                      percent * (double) method.self(),
                      amount.apply((double) method.total()),
                      percent * (double) method.total(),
                      printable(method.name())));
    } else {
      out.printf("%9s %8s %8s  %s%n", "baseline", "now", "points", "method");
      summary
          .changes()
          .forEach(
              change ->
                  out.printf(
                      Locale.ROOT,
                      "%8.1f%% %7.1f%% %+8.1f  %s%n",
                      change.before(),
                      change.after(),
                      change.points(),
                      printable(change.name())));
    }
    out.println();
  }

  /** One line for each stack, root first, as flame graph tools read it. */
  public static void printCollapsed(Merged profile, PrintWriter out) {
    profile.forEachStack(
        (stack, value) -> {
          StringJoiner line = new StringJoiner(";");
          for (int i = stack.size() - 1; i >= 0; i--) {
            line.add(stack.get(i).replace(';', ','));
          }
          out.println(
              printable(line.toString()) + " " + Math.round((double) value / profile.snapshots()));
        });
  }

  /** A name must not be able to break a line, or to steer the terminal. */
  public static String printable(String name) {
    return CONTROL_CHARACTERS.matcher(name).replaceAll("?");
  }
}
