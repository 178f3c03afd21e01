package dev.pilotlight.exporter.encoding;

import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.SpanLink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The seven tables of one OTLP request. The numbers are the fields of {@code profiles.proto}. */
final class OtlpDictionary {
  final Symbols symbols = new Symbols();

  private final Table<CallStack> stacks = new Table<>();
  private final List<int[]> stackLocations = new ArrayList<>();
  private final Table<SpanLink> links = new Table<>();
  private final Table<Map.Entry<String, String>> attributes = new Table<>();
  private final Map<Labels, int[]> attributeLists = new HashMap<>();

  private final Map<String, String> identity;

  /**
   * Every sample repeats the identity. Collectors move a resource's strings into the dictionary,
   * where Pyroscope does not look for them, but they leave a sample's alone.
   */
  OtlpDictionary(Map<String, String> resource) {
    identity = new TreeMap<>(resource);
    identity.keySet().retainAll(Set.of("service.name", "service.instance.id"));
  }

  int stack(CallStack stack) {
    int index = stacks.indexOf(stack);
    if (index > stackLocations.size()) {
      stackLocations.add(symbols.locationsOf(stack));
    }
    return index;
  }

  int[] locationsOfStack(int stackIndex) {
    return stackLocations.get(stackIndex - 1);
  }

  int link(@Nullable SpanLink link) {
    return link == null ? 0 : links.indexOf(link);
  }

  int[] attributes(Labels labels) {
    return attributeLists.computeIfAbsent(
        labels,
        key -> {
          Map<String, String> all = new TreeMap<>(key.asMap());
          all.putAll(identity);
          return all.entrySet().stream().mapToInt(attributes::indexOf).toArray();
        });
  }

  Message toMessage() {
    Message out = new Message();
    Message entry = new Message();
    Message inner = new Message();
    // Each table starts with an empty entry; the strings' is written with the strings.
    for (int table : new int[] {1, 2, 3, 4, 6, 7}) {
      out.message(table, entry);
    }
    for (Frame frame : symbols.locations.values()) {
      out.message(2, entry.message(3, symbols.line(inner, frame)));
    }
    for (Frame function : symbols.functions.values()) {
      out.message(
          3,
          entry
              .number(1, symbols.string(function.function()))
              .number(3, symbols.string(function.file())));
    }
    HexFormat hex = HexFormat.of();
    for (SpanLink link : links.values()) {
      out.message(
          4, entry.bytes(1, hex.parseHex(link.traceId())).bytes(2, hex.parseHex(link.spanId())));
    }
    for (Map.Entry<String, String> attribute : attributes.values()) {
      out.message(
          6,
          entry
              .number(1, symbols.string(attribute.getKey()))
              .message(2, inner.string(1, attribute.getValue())));
    }
    for (int[] locations : stackLocations) {
      out.message(7, entry.message(1, inner.elements(locations)));
    }
    symbols.writeStrings(out, 5);
    return out;
  }
}
