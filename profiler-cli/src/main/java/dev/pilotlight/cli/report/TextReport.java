package dev.pilotlight.cli.report;

import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Units;
import java.io.PrintWriter;
import java.util.Locale;

/** The hottest methods as a table. */
public final class TextReport {
  private TextReport() {}

  public static void print(Merged profile, int top, PrintWriter out) {
    double snapshots = profile.snapshots();
    long total = profile.total();
    out.printf(
        "%s: %s %s%n",
        printable(profile.type()),
        Units.format(total / snapshots, profile.unit()),
        snapshots > 1 ? "on average" : "in all");
    out.printf("%12s %7s %12s %7s  %s%n", "self", "", "total", "", "method");
    profile.methods().stream()
        .limit(top)
        .forEach(
            method ->
                out.printf(
                    Locale.ROOT,
                    "%12s %6.1f%% %12s %6.1f%%  %s%n",
                    Units.format(method.self() / snapshots, profile.unit()),
                    100.0 * method.self() / total,
                    Units.format(method.total() / snapshots, profile.unit()),
                    100.0 * method.total() / total,
                    printable(method.name())));
    out.println();
  }

  /** A name must not be able to break a line, or to steer the terminal. */
  public static String printable(String name) {
    return name.replaceAll("\\p{Cc}", "?");
  }
}
