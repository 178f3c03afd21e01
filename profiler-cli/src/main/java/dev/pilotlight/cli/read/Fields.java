package dev.pilotlight.cli.read;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.Arrays;

/**
 * The numeric fields of one small protobuf message, each as a list. Reused from message to message.
 */
final class Fields {
  private static final int MAX_FIELD = 4;

  private final long[][] values = new long[MAX_FIELD + 1][16];
  private final int[] counts = new int[MAX_FIELD + 1];

  /** Reads a field that holds a message. */
  interface Nested {
    void read(CodedInputStream in) throws IOException;
  }

  /** Reads a message in which every field up to the fourth is a number or a packed list. */
  Fields read(CodedInputStream in) throws IOException {
    return read(in, 0, unused -> {});
  }

  /** As above, except for one field that holds messages. */
  Fields read(CodedInputStream in, int nestedField, Nested nested) throws IOException {
    Arrays.fill(counts, 0);
    int outer = in.pushLimit(in.readRawVarint32());
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int field = WireFormat.getTagFieldNumber(tag);
      int wireType = WireFormat.getTagWireType(tag);
      if (field <= MAX_FIELD && wireType == WireFormat.WIRETYPE_VARINT) {
        add(field, in.readInt64());
      } else if (field > MAX_FIELD || wireType != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        in.skipField(tag);
      } else if (field == nestedField) {
        nested.read(in);
      } else {
        int limit = in.pushLimit(in.readRawVarint32());
        while (!in.isAtEnd()) {
          add(field, in.readInt64());
        }
        in.popLimit(limit);
      }
    }
    in.popLimit(outer);
    return this;
  }

  private void add(int field, long value) {
    if (counts[field] == values[field].length) {
      values[field] = Arrays.copyOf(values[field], 2 * counts[field]);
    }
    values[field][counts[field]++] = value;
  }

  int count(int field) {
    return counts[field];
  }

  /** Zero if absent, as in protobuf. */
  long get(int field, int index) {
    return index < counts[field] ? values[field][index] : 0;
  }

  long get(int field) {
    return get(field, 0);
  }
}
