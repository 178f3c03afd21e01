package dev.pilotlight.exporter.encoding;

import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import dev.pilotlight.exporter.model.SpanLink;
import dev.pilotlight.exporter.model.ValueType;
import java.util.Map;

/** Writes classic pprof. The numbers are the fields of pprof's {@code profile.proto}. */
public final class PprofEncoder {
  private final Symbols symbols = new Symbols();
  private final Message out = new Message();
  private final Message entry = new Message();
  private final Message inner = new Message();

  private PprofEncoder() {}

  /** Returns the profile uncompressed, with the resource's attributes as comments. */
  public static byte[] encode(Profile profile, Map<String, String> resource) {
    return new PprofEncoder().write(profile, resource);
  }

  private byte[] write(Profile profile, Map<String, String> resource) {
    Kind kind = profile.kind();
    for (ValueType type : kind.valueTypes()) {
      out.message(1, symbols.valueType(type));
    }
    // pprof's convention gives CPU time beside the ticks.
    boolean addTime = kind.equals(Kind.CPU);
    if (addTime) {
      out.message(1, symbols.valueType(kind.periodType()));
    }
    long[] values = new long[addTime ? 2 : kind.valueTypes().size()];
    for (Sample sample : profile.samples()) {
      for (int i = 0; i < values.length; i++) {
        values[i] = addTime && i == 1 ? sample.value(0) * profile.period() : sample.value(i);
      }
      writeSample(sample, values);
    }
    writeCode();
    out.number(9, profile.startEpochNanos()).number(10, profile.durationNanos());
    out.message(11, symbols.valueType(kind.periodType())).number(12, profile.period());
    for (Map.Entry<String, String> attribute : resource.entrySet()) {
      out.number(13, symbols.string(attribute.getKey() + "=" + attribute.getValue()));
    }
    symbols.writeStrings(out, 6);
    return out.toByteArray();
  }

  private void writeSample(Sample sample, long[] values) {
    entry.message(1, inner.elements(symbols.locationsOf(sample.stack())));
    for (long value : values) {
      inner.element(value);
    }
    entry.message(2, inner);
    for (Map.Entry<String, String> label : sample.labels().asMap().entrySet()) {
      writeLabel(label.getKey(), label.getValue());
    }
    SpanLink link = sample.link();
    if (link != null) {
      writeLabel("trace_id", link.traceId());
      writeLabel("span_id", link.spanId());
    }
    out.message(2, entry);
  }

  private void writeLabel(String key, String value) {
    entry.message(3, inner.number(1, symbols.string(key)).number(2, symbols.string(value)));
  }

  private void writeCode() {
    // Without a mapping that says it has symbols, pprof warns of a missing binary.
    out.message(
        3,
        entry
            .number(1, 1)
            .number(5, symbols.string("java"))
            .number(7, 1)
            .number(8, 1)
            .number(9, 1));
    int id = 0;
    for (Frame frame : symbols.locations.values()) {
      out.message(4, entry.number(1, ++id).number(2, 1).message(4, symbols.line(inner, frame)));
    }
    id = 0;
    // No system name: given one, pprof would strip what looks like C++ templates from the name.
    for (Frame function : symbols.functions.values()) {
      out.message(
          5,
          entry
              .number(1, ++id)
              .number(2, symbols.string(function.function()))
              .number(4, symbols.string(function.file())));
    }
  }
}
