package dev.pilotlight.exporter.encoding;

import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.ValueType;

/** The strings, functions and locations that OTLP and pprof both keep in tables. */
final class Symbols {
  final Table<String> strings = new Table<>();
  final Table<Frame> functions = new Table<>();
  final Table<Frame> locations = new Table<>();

  int string(String value) {
    return value.isEmpty() ? 0 : strings.indexOf(value);
  }

  int[] locationsOf(CallStack stack) {
    int[] indices = new int[stack.depth()];
    for (int i = 0; i < indices.length; i++) {
      indices[i] = locations.indexOf(stack.frame(i));
    }
    return indices;
  }

  /** Fills a Line message, which is the same in both formats. */
  Message line(Message message, Frame frame) {
    return message.number(1, functions.indexOf(frame.withoutLine())).number(2, frame.line());
  }

  /** Makes a ValueType message, which is the same in both formats. */
  Message valueType(ValueType type) {
    return new Message().number(1, string(type.type())).number(2, string(type.unit()));
  }

  /** Call it last: writing the other tables adds strings. */
  void writeStrings(Message message, int field) {
    message.string(field, "");
    for (String value : strings.values()) {
      message.string(field, value);
    }
  }
}
