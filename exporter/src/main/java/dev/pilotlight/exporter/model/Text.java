package dev.pilotlight.exporter.model;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Makes users' text fit for the wire. */
public final class Text {
  private Text() {}

  /** Returns {@code text} without unpaired surrogates, cut to at most {@code maxBytes} of UTF-8. */
  public static String fit(String text, int maxBytes) {
    byte[] bytes = text.getBytes(UTF_8);
    int length = Math.min(bytes.length, maxBytes);
    while (length < bytes.length && (bytes[length] & 0xc0) == 0x80) {
      length--;
    }
    String fitted = new String(bytes, 0, length, UTF_8);
    return fitted.equals(text) ? text : fitted;
  }
}
