package dev.pilotlight.exporter.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A protobuf message under construction, which can be cleared and used again. Not thread-safe.
 *
 * <p>{@code CodedOutputStream} needs each nested message's size in advance, or else a stream and a
 * flush for each. That is slower, and puts some 60 more classes in the host's memory.
 */
final class Message {
  private static final int VARINT = 0;
  private static final int FIXED64 = 1;
  private static final int DELIMITED = 2;
  private static final int MAX_VARINT_BYTES = 10;

  private byte[] bytes = new byte[64];
  private int size;

  /** Leaves out a zero, as protobuf does. */
  Message number(int field, long value) {
    if (value != 0) {
      start(field, VARINT, 0);
      varint(value);
    }
    return this;
  }

  Message fixed64(int field, long value) {
    start(field, FIXED64, 0);
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putLong(size, value);
    size += Long.BYTES;
    return this;
  }

  Message string(int field, String value) {
    return bytes(field, value.getBytes(UTF_8));
  }

  Message bytes(int field, byte[] value) {
    return delimited(field, value, value.length);
  }

  /** Adds an element to a packed list, which {@link #message} then puts in its field. */
  Message element(long value) {
    reserve(0);
    varint(value);
    return this;
  }

  Message elements(int[] values) {
    reserve(MAX_VARINT_BYTES * values.length);
    int at = size;
    for (int value : values) {
      at = putVarint(bytes, at, value);
    }
    size = at;
    return this;
  }

  /** Moves {@code child} into this message, even if it is empty, and leaves it cleared. */
  Message message(int field, Message child) {
    delimited(field, child.bytes, child.size);
    child.size = 0;
    return this;
  }

  int size() {
    return size;
  }

  byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  private Message delimited(int field, byte[] value, int length) {
    start(field, DELIMITED, length);
    varint(length);
    System.arraycopy(value, 0, bytes, size, length);
    size += length;
    return this;
  }

  private void start(int field, int wireType, int length) {
    reserve(length);
    varint(field << 3 | wireType);
  }

  /** Makes room for a tag, a number, and so many bytes more. */
  private void reserve(int length) {
    int needed = size + 2 * MAX_VARINT_BYTES + length;
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(needed + needed / 8, 2 * bytes.length));
    }
  }

  private void varint(long value) {
    size = putVarint(bytes, size, value);
  }

  private static int putVarint(byte[] bytes, int at, long value) {
    for (; (value & ~0x7fL) != 0; value >>>= 7) {
      bytes[at++] = (byte) (value | 0x80);
    }
    bytes[at] = (byte) value;
    return at + 1;
  }
}
