package dev.pilotlight.agent.sampling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The JVM's own encoding of names, which differs from UTF-8 beyond the first 65,536 characters. */
final class ModifiedUtf8 {
  private ModifiedUtf8() {}

  static String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\ufffd') < 0) {
      return text;
    }
    byte[] withLength =
        ByteBuffer.allocate(2 + bytes.length).putShort((short) bytes.length).put(bytes).array();
    try {
      return new DataInputStream(new ByteArrayInputStream(withLength)).readUTF();
    } catch (IOException e) {
      return text;
    }
  }
}
