package dev.pilotlight.exporter.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.exporter.model.Frame;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** One OTLP sample with every index looked up, by way of the official protobuf classes. */
public record Decoded(
    String type,
    String unit,
    String periodType,
    long period,
    long timeNanos,
    long durationNanos,
    Map<String, String> resource,
    List<Frame> frames,
    Map<String, String> labels,
    String traceId,
    String spanId,
    long value) {

  public static List<Decoded> all(ExportProfilesServiceRequest request) {
    ProfilesDictionary tables = request.getDictionary();
    List<Frame> frames = new ArrayList<>();
    frames.add(null);
    for (var location : tables.getLocationTableList().subList(1, tables.getLocationTableCount())) {
      var function = tables.getFunctionTable(location.getLines(0).getFunctionIndex());
      frames.add(
          Frame.of(
              tables.getStringTable(function.getNameStrindex()),
              tables.getStringTable(function.getFilenameStrindex()),
              (int) location.getLines(0).getLine()));
    }
    List<Decoded> samples = new ArrayList<>();
    for (var resourceProfiles : request.getResourceProfilesList()) {
      Map<String, String> resource = new HashMap<>();
      for (var attribute : resourceProfiles.getResource().getAttributesList()) {
        resource.put(
            attribute.getKey() + tables.getStringTable(attribute.getKeyStrindex()),
            text(attribute.getValue(), tables));
      }
      for (var scope : resourceProfiles.getScopeProfilesList()) {
        for (var profile : scope.getProfilesList()) {
          for (var sample : profile.getSamplesList()) {
            Map<String, String> labels = new HashMap<>();
            for (int index : sample.getAttributeIndicesList()) {
              var attribute = tables.getAttributeTable(index);
              labels.put(
                  tables.getStringTable(attribute.getKeyStrindex()),
                  text(attribute.getValue(), tables));
            }
            // Pyroscope reads the identity from here, since it misses a forwarded resource's
            // strings.
            for (String key : List.of("service.name", "service.instance.id")) {
              assertThat(labels.remove(key)).isEqualTo(resource.get(key));
            }
            var link = tables.getLinkTable(sample.getLinkIndex());
            samples.add(
                new Decoded(
                    tables.getStringTable(profile.getSampleType().getTypeStrindex()),
                    tables.getStringTable(profile.getSampleType().getUnitStrindex()),
                    tables.getStringTable(profile.getPeriodType().getTypeStrindex())
                        + ":"
                        + tables.getStringTable(profile.getPeriodType().getUnitStrindex()),
                    profile.getPeriod(),
                    profile.getTimeUnixNano(),
                    profile.getDurationNano(),
                    resource,
                    tables.getStackTable(sample.getStackIndex()).getLocationIndicesList().stream()
                        .map(frames::get)
                        .toList(),
                    labels,
                    HexFormat.of().formatHex(link.getTraceId().toByteArray()),
                    HexFormat.of().formatHex(link.getSpanId().toByteArray()),
                    sample.getValues(0)));
          }
        }
      }
    }
    return samples;
  }

  /** A Collector may move a string into the dictionary. */
  private static String text(AnyValue value, ProfilesDictionary tables) {
    return value.getStringValue() + tables.getStringTable(value.getStringValueStrindex());
  }

  /** Whether any frame's function ends with {@code name}. */
  public boolean in(String name) {
    return frames.stream().anyMatch(frame -> frame.function().endsWith(name));
  }

  public String leaf() {
    return frames.get(0).function();
  }

  public String root() {
    return frames.get(frames.size() - 1).function();
  }

  /** The value, with CPU ticks as nanoseconds. */
  public double amount() {
    return type.equals("samples") ? (double) value * (double) period : (double) value;
  }
}
