package dev.pilotlight.agent.jfr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The JVM's own encoding of names, which differs from UTF-8 beyond the first 65,536 characters. */
final class ModifiedUtf8 {
  private ModifiedUtf8() {}

  static String decode(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, UTF_8);
    if (text.indexOf('\ufffd') < 0) {
      return text;
    }
    byte[] withLength =
        ByteBuffer.allocate(2 + length).putShort((short) length).put(bytes, offset, length).array();
    try {
      return new DataInputStream(new ByteArrayInputStream(withLength)).readUTF();
    } catch (IOException e) {
      return text;
    }
  }
}
