package dev.pilotlight.cli.read;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Row;
import dev.pilotlight.cli.data.Series;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads classic pprof. Its tables may come in any order, so there is a pass for each: strings,
 * functions, locations, and last the samples.
 */
public final class PprofReader {
  private final byte[] bytes;
  private final Fields entry = new Fields();
  private final Fields inner = new Fields();
  private final ExpansionLimit limit = new ExpansionLimit();
  private final List<String> strings = new ArrayList<>();
  private final Map<Long, String> functions = new HashMap<>();
  private final Map<Long, List<String>> locations = new HashMap<>();
  private final Map<Map<String, String>, Map<String, String>> sharedLabels = new HashMap<>();
  private final List<Series> series = new ArrayList<>();
  private long startNanos;
  private long durationNanos;

  private interface FieldReader {
    /** Returns false to have the field skipped. */
    boolean read(int field, CodedInputStream in) throws IOException;
  }

  private PprofReader(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Returns one series for each of the profile's value types. */
  public static List<Series> read(byte[] uncompressed) throws IOException {
    try {
      return new PprofReader(uncompressed).read();
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("it is truncated, corrupt, or not a pprof profile");
    }
  }

  private List<Series> read() throws IOException {
    Map<String, String> attributes = new LinkedHashMap<>();
    pass(
        (field, in) -> {
          switch (field) {
            case 4, 5 -> {
              limit.addTableEntry();
              return false;
            }
            case 6 -> {
              limit.addTableEntry();
              strings.add(in.readString().intern());
            }
            case 9 -> startNanos = in.readInt64();
            case 10 -> durationNanos = in.readInt64();
            default -> {
              return false;
            }
          }
          return true;
        });
    pass(
        (field, in) -> {
          switch (field) {
            case 1 ->
                series.add(
                    new Series(
                        string(entry.read(in).get(1)),
                        string(entry.get(2)),
                        startNanos / 1_000_000,
                        durationNanos / 1_000_000,
                        attributes,
                        new ArrayList<>()));
            case 5 ->
                functions.put(
                    entry.read(in).get(1), string(entry.get(2) != 0 ? entry.get(2) : entry.get(3)));
            case 13 -> readComments(in, attributes);
            default -> {
              return false;
            }
          }
          return true;
        });
    if (series.isEmpty() || series.size() > 64) {
      throw new BadInput("it is not a pprof profile: it has " + series.size() + " sample types");
    }
    pass((field, in) -> field == 4 && readLocation(in));
    pass((field, in) -> field == 2 && readSample(in));
    return series;
  }

  private void pass(FieldReader reader) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(bytes);
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (!reader.read(WireFormat.getTagFieldNumber(tag), in)) {
        in.skipField(tag);
      }
    }
  }

  private void readComments(CodedInputStream in, Map<String, String> attributes)
      throws IOException {
    boolean packed =
        WireFormat.getTagWireType(in.getLastTag()) == WireFormat.WIRETYPE_LENGTH_DELIMITED;
    CodedInputStream indices = packed ? in.readBytes().newCodedInput() : in;
    while (!indices.isAtEnd()) {
      String[] nameAndValue = string(indices.readInt64()).split("=", 2);
      if (nameAndValue.length == 2) {
        attributes.put(nameAndValue[0], nameAndValue[1]);
      }
      if (!packed) {
        return;
      }
    }
  }

  /** Several lines mean inlining, innermost first. */
  private boolean readLocation(CodedInputStream in) throws IOException {
    List<String> names = new ArrayList<>(1);
    entry.read(in, 4, line -> names.add(lookUp(functions, inner.read(line).get(1))));
    locations.put(
        entry.get(1), names.isEmpty() ? List.of("0x" + Long.toHexString(entry.get(3))) : names);
    return true;
  }

  private boolean readSample(CodedInputStream in) throws IOException {
    Map<String, String> labels = new HashMap<>();
    entry.read(
        in,
        3,
        label -> {
          if (inner.read(label).get(2) != 0) {
            labels.put(string(inner.get(1)), string(inner.get(2)));
          }
        });
    limit.add(0, series.size());
    List<String> stack = new ArrayList<>(entry.count(1));
    for (int i = 0; i < entry.count(1); i++) {
      List<String> names = lookUp(locations, entry.get(1, i));
      limit.add(names.size(), 0);
      for (int line = 0; line < names.size(); line++) {
        stack.add(names.get(line));
      }
    }
    Map<String, String> shared = sharedLabels.computeIfAbsent(labels, same -> same);
    for (int type = 0; type < series.size(); type++) {
      if (entry.get(2, type) != 0) {
        series.get(type).rows().add(new Row(stack, shared, entry.get(2, type)));
      }
    }
    return true;
  }

  private String string(long index) throws BadInput {
    if (index < 0 || index >= strings.size()) {
      throw new BadInput("it is truncated, corrupt, or not a pprof profile: a string is missing");
    }
    return strings.get((int) index);
  }

  private static <T> T lookUp(Map<Long, T> table, long id) throws BadInput {
    T value = table.get(id);
    if (value == null) {
      throw new BadInput("it is corrupt: it refers to a function or location that it lacks");
    }
    return value;
  }
}
