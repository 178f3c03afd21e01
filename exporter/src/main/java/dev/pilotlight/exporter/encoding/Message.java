package dev.pilotlight.exporter.encoding;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** A protobuf message under construction, which can be cleared and used again. Not thread-safe. */
final class Message {
  private final Bytes bytes = new Bytes();
  private final CodedOutputStream out = CodedOutputStream.newInstance(bytes, 512);

  /** Leaves out a zero, as protobuf does. */
  Message number(int field, long value) throws IOException {
    if (value != 0) {
      out.writeInt64(field, value);
    }
    return this;
  }

  Message fixed64(int field, long value) throws IOException {
    out.writeFixed64(field, value);
    return this;
  }

  Message string(int field, String value) throws IOException {
    out.writeString(field, value);
    return this;
  }

  Message bytes(int field, byte[] value) throws IOException {
    out.writeByteArray(field, value);
    return this;
  }

  Message packed(int field, int[] values) throws IOException {
    if (values.length == 0) {
      return this;
    }
    int size = 0;
    for (int value : values) {
      size += CodedOutputStream.computeUInt32SizeNoTag(value);
    }
    startDelimited(field, size);
    for (int value : values) {
      out.writeUInt32NoTag(value);
    }
    return this;
  }

  Message packed(int field, long[] values) throws IOException {
    int size = 0;
    for (long value : values) {
      size += CodedOutputStream.computeInt64SizeNoTag(value);
    }
    startDelimited(field, size);
    for (long value : values) {
      out.writeInt64NoTag(value);
    }
    return this;
  }

  /** Moves {@code child} into this message, even if it is empty, and leaves it cleared. */
  Message message(int field, Message child) throws IOException {
    startDelimited(field, child.size());
    out.writeRawBytes(child.bytes.array(), 0, child.bytes.size());
    child.bytes.reset();
    return this;
  }

  int size() throws IOException {
    out.flush();
    return bytes.size();
  }

  byte[] toByteArray() throws IOException {
    out.flush();
    return bytes.toByteArray();
  }

  private void startDelimited(int field, int size) throws IOException {
    out.writeTag(field, com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED);
    out.writeUInt32NoTag(size);
  }

  private static final class Bytes extends ByteArrayOutputStream {
    byte[] array() {
      return buf;
    }
  }
}
