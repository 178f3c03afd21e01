package dev.pilotlight.exporter.encoding;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;

/** The compression of requests and files. */
public final class Gzip {
  private Gzip() {}

  public static byte[] compress(byte[] plain) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream(plain.length / 6 + 64);
    try (GZIPOutputStream out = new GZIPOutputStream(compressed, 8192)) {
      out.write(plain);
    }
    return compressed.toByteArray();
  }
}
