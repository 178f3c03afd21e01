package dev.pilotlight.agent.gc;

/**
 * Reads numbers in the lines that every collection logs. Regular expressions would do, but at that
 * rate they keep the host's optimising compiler busy.
 */
final class Digits {
  private static final int MAX_DIGITS = 18;

  private Digits() {}

  /** The number that ends just before {@code end}, or -1 if there is none or it is too long. */
  static long before(String text, int end) {
    int start = end;
    while (start > 0 && text.charAt(start - 1) >= '0' && text.charAt(start - 1) <= '9') {
      start--;
    }
    return start == end || end - start > MAX_DIGITS ? -1 : Long.parseLong(text, start, end, 10);
  }
}
