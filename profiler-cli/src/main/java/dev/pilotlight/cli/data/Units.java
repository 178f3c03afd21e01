package dev.pilotlight.cli.data;

import java.util.Locale;

/** Numbers as people read them. */
public final class Units {
  private Units() {}

  public static String format(double value, String unit) {
    return switch (unit) {
      case "nanoseconds" -> scaled(value, 1000, "ns", "us", "ms", "s");
      case "bytes" -> scaled(value, 1024, "B", "KiB", "MiB", "GiB", "TiB");
      default -> String.format(Locale.ROOT, "%,.0f", value);
    };
  }

  private static String scaled(double value, int step, String... units) {
    int unit = 0;
    double scaled = value;
    for (; Math.abs(scaled) >= step && unit < units.length - 1; unit++) {
      scaled /= step;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", scaled, units[unit]);
  }
}
