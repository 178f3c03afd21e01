package dev.pilotlight.agent.jfr;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;

/** Reads JFR's numbers and strings from a place in a chunk. Not thread-safe. */
final class Cursor {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The bit of each byte that is set where a number goes on. */
  private static final long GOES_ON = 0x8080808080808080L;

  private static final int NULL_STRING = 0;

  private final byte[] bytes;
  int offset;

  Cursor(byte[] bytes, int offset) {
    this.bytes = bytes;
    this.offset = offset;
  }

  /** Reads a number of up to 32 bits. */
  int small() {
    int first = bytes[offset++];
    if (first >= 0) {
      return first;
    }
    int second = bytes[offset++];
    int value = (first & 0x7f) | (second & 0x7f) << 7;
    return second >= 0 ? value : (int) rest(value, 14);
  }

  /**
   * Reads how many things follow. In a damaged chunk, it keeps loops and arrays within its size.
   */
  int count() {
    return Objects.checkIndex(small(), bytes.length - offset + 1);
  }

  long large() {
    return rest(0, 0);
  }

  /** Seven bits to a byte, lowest first. A ninth byte is always the last. */
  private long rest(long lowBits, int fromBit) {
    long value = lowBits;
    int at = offset;
    int part = -1;
    for (int bit = fromBit; part < 0 && bit < 63; bit += 7) {
      part = bytes[at++];
      value |= (part & 0x7fL) << bit;
    }
    offset = at;
    return value;
  }

  /** Skips so many numbers, none of which may have nine bytes. */
  void skip(int numbers) {
    int left = numbers;
    int at = offset;
    for (; left >= Long.BYTES; at += Long.BYTES) {
      // Multiplying sums the bytes. C1 has no instruction for Long.bitCount.
      long ends = (~(long) WORDS.get(bytes, at) & GOES_ON) >>> 7;
      left -= (int) ((ends * 0x0101010101010101L) >>> 56);
    }
    while (left > 0) {
      left -= ~bytes[at++] >>> 31;
    }
    offset = at;
  }

  /** A null string is read as an empty one. */
  String string() {
    int length = stringLength();
    offset += length;
    return ModifiedUtf8.decode(bytes, offset - length, length);
  }

  void skipString() {
    int length = stringLength();
    offset += length;
  }

  private int stringLength() {
    return bytes[offset++] == NULL_STRING ? 0 : count();
  }
}
