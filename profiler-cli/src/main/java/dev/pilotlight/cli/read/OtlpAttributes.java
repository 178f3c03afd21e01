package dev.pilotlight.cli.read;

import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads OTLP's attributes as text.
 *
 * @param strings the request's dictionary, to which keys and values may refer
 */
record OtlpAttributes(List<String> strings) {
  Map<String, String> of(List<KeyValue> attributes) {
    Map<String, String> map = new HashMap<>();
    for (KeyValue attribute : attributes) {
      map.put(
          attribute.getKeyStrindex() == 0
              ? attribute.getKey()
              : strings.get(attribute.getKeyStrindex()),
          text(attribute.getValue()));
    }
    return map;
  }

  String text(AnyValue value) {
    return value.hasStringValueStrindex()
        ? strings.get(value.getStringValueStrindex())
        : value.hasIntValue() ? Long.toString(value.getIntValue()) : value.getStringValue();
  }
}
