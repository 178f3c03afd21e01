package dev.pilotlight.agent;

import java.util.List;
import java.util.Random;

/** Seeded damage to good input, for fuzzing. */
public final class Mutations {
  private static final List<String> SPLINTERS =
      List.of(
          "",
          " ",
          ",",
          "=",
          "%",
          "\"",
          "\n",
          "-",
          "0",
          "99999999999999999999",
          "\0",
          "\ud800",
          "[",
          "(",
          "://",
          "$",
          "#",
          "\u0130");

  private Mutations() {}

  public static String of(String good, Random random) {
    StringBuilder text = new StringBuilder(good);
    for (int changes = random.nextInt(4); changes > 0; changes--) {
      int at = random.nextInt(text.length() + 1);
      text.replace(at, at + random.nextInt(4), SPLINTERS.get(random.nextInt(SPLINTERS.size())));
    }
    return text.toString();
  }
}
