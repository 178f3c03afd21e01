package dev.pilotlight.cli.read;

import dev.pilotlight.cli.data.BadInput;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads bytes that may be gzipped, within a limit. */
public final class Payloads {
  public static final int MAX_BYTES = 64 << 20;

  private Payloads() {}

  public static byte[] read(InputStream in) throws IOException {
    byte[] bytes = limited(in);
    if (bytes.length < 2 || bytes[0] != 0x1f || bytes[1] != (byte) 0x8b) {
      return bytes;
    }
    try (InputStream plain = new GZIPInputStream(new ByteArrayInputStream(bytes), 65_536)) {
      return limited(plain);
    } catch (EOFException | ZipException e) {
      throw new BadInput("its gzip data is truncated or corrupt");
    }
  }

  private static byte[] limited(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new BadInput("it is larger than the limit of 64 MiB, compressed or not");
    }
    return bytes;
  }
}
