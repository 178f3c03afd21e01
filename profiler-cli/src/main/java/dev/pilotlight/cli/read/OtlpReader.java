package dev.pilotlight.cli.read;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Row;
import dev.pilotlight.cli.data.Series;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceRequest;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Reads an OTLP request of profiles. */
public final class OtlpReader {
  private final ProfilesDictionary tables;
  private final ExpansionLimit limit = new ExpansionLimit();
  private final Map<Integer, List<String>> stacks = new HashMap<>();
  private final Map<List<Object>, Map<String, String>> labelSets = new HashMap<>();
  private final List<String> strings;
  private final OtlpAttributes attributes;

  private OtlpReader(ProfilesDictionary tables) {
    this.tables = tables;
    this.strings = tables.getStringTableList().stream().map(String::intern).toList();
    this.attributes = new OtlpAttributes(strings);
  }

  public static List<Series> profiles(byte[] body) throws BadInput {
    try {
      ExportProfilesServiceRequest request = ExportProfilesServiceRequest.parseFrom(body);
      OtlpReader reader = new OtlpReader(request.getDictionary());
      List<Series> series = new ArrayList<>();
      for (var resource : request.getResourceProfilesList()) {
        Map<String, String> attributes =
            reader.attributes.of(resource.getResource().getAttributesList());
        for (var scope : resource.getScopeProfilesList()) {
          for (var profile : scope.getProfilesList()) {
            series.add(reader.series(profile, attributes));
          }
        }
      }
      return series;
    } catch (InvalidProtocolBufferException | IndexOutOfBoundsException e) {
      throw new BadInput("it is truncated, corrupt, or not OTLP profiles of version 1.10 or later");
    }
  }

  private Series series(
      io.opentelemetry.proto.profiles.v1development.Profile profile, Map<String, String> resource)
      throws BadInput {
    String type = strings.get(profile.getSampleType().getTypeStrindex());
    // CPU ticks become time, as in a pprof file.
    boolean ticks =
        type.equals("samples")
            && strings.get(profile.getPeriodType().getTypeStrindex()).equals("cpu");
    List<Row> rows = new ArrayList<>();
    for (var sample : profile.getSamplesList()) {
      List<String> stack = stack(sample.getStackIndex());
      limit.add(stack.size(), 1);
      long value =
          sample.getValuesCount() == 0
              ? sample.getTimestampsUnixNanoCount()
              : sample.getValuesList().stream().mapToLong(each -> each).sum();
      Map<String, String> labels =
          labelSets.computeIfAbsent(
              List.of(sample.getAttributeIndicesList(), sample.getLinkIndex()),
              key -> labels(sample));
      rows.add(new Row(stack, labels, ticks ? value * profile.getPeriod() : value));
    }
    return new Series(
        ticks ? "cpu" : type,
        ticks ? "nanoseconds" : strings.get(profile.getSampleType().getUnitStrindex()),
        profile.getTimeUnixNano() / 1_000_000,
        profile.getDurationNano() / 1_000_000,
        resource,
        rows);
  }

  private List<String> stack(int index) throws BadInput {
    List<String> names = stacks.get(index);
    if (names == null) {
      names = new ArrayList<>();
      for (int locationIndex : tables.getStackTable(index).getLocationIndicesList()) {
        var location = tables.getLocationTable(locationIndex);
        limit.add(location.getLinesCount(), 0);
        for (var line : location.getLinesList()) {
          names.add(
              strings.get(tables.getFunctionTable(line.getFunctionIndex()).getNameStrindex()));
        }
      }
      stacks.put(index, names);
    }
    return names;
  }

  private Map<String, String> labels(io.opentelemetry.proto.profiles.v1development.Sample sample) {
    Map<String, String> labels = new HashMap<>();
    for (int index : sample.getAttributeIndicesList()) {
      labels.put(
          strings.get(tables.getAttributeTable(index).getKeyStrindex()),
          attributes.text(tables.getAttributeTable(index).getValue()));
    }
    labels.keySet().removeIf(key -> key.startsWith("service."));
    if (sample.getLinkIndex() != 0) {
      labels.put(
          "trace_id",
          HexFormat.of()
              .formatHex(tables.getLinkTable(sample.getLinkIndex()).getTraceId().toByteArray()));
    }
    return Map.copyOf(labels);
  }
}
