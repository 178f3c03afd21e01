package dev.pilotlight.cli.read;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Figures;
import dev.pilotlight.cli.data.Row;
import dev.pilotlight.cli.data.Series;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the bodies of OTLP requests. */
public final class OtlpReader {
  private final ProfilesDictionary tables;
  private final ExpansionLimit limit = new ExpansionLimit();
  private final Map<Integer, List<String>> stacks = new HashMap<>();
  private final Map<List<Object>, Map<String, String>> labelSets = new HashMap<>();
  private final List<String> strings;

  private OtlpReader(ProfilesDictionary tables) {
    this.tables = tables;
    this.strings = tables.getStringTableList().stream().map(String::intern).toList();
  }

  public static List<Series> profiles(byte[] body) throws BadInput {
    try {
      ExportProfilesServiceRequest request = ExportProfilesServiceRequest.parseFrom(body);
      OtlpReader reader = new OtlpReader(request.getDictionary());
      List<Series> series = new ArrayList<>();
      for (var resource : request.getResourceProfilesList()) {
        Map<String, String> attributes =
            reader.attributes(resource.getResource().getAttributesList());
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
          text(tables.getAttributeTable(index).getValue()));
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

  private Map<String, String> attributes(List<KeyValue> attributes) {
    Map<String, String> map = new HashMap<>();
    attributes.forEach(
        attribute ->
            map.put(
                attribute.getKeyStrindex() == 0
                    ? attribute.getKey()
                    : strings.get(attribute.getKeyStrindex()),
                text(attribute.getValue())));
    return map;
  }

  private String text(AnyValue value) {
    return value.hasStringValueStrindex()
        ? strings.get(value.getStringValueStrindex())
        : value.hasIntValue() ? Long.toString(value.getIntValue()) : value.getStringValue();
  }

  /** Keeps only the figures of the heap. */
  public static List<Figures> metrics(byte[] body) throws BadInput {
    try {
      OtlpReader reader = new OtlpReader(ProfilesDictionary.getDefaultInstance());
      return ExportMetricsServiceRequest.parseFrom(body).getResourceMetricsList().stream()
          .map(reader::figures)
          .filter(figures -> !figures.values().isEmpty())
          .toList();
    } catch (InvalidProtocolBufferException | IndexOutOfBoundsException e) {
      throw new BadInput("it is truncated, corrupt, or not OTLP metrics");
    }
  }

  private Figures figures(io.opentelemetry.proto.metrics.v1.ResourceMetrics resource) {
    Map<String, Double> sums = new HashMap<>();
    Map<String, String> values = new HashMap<>();
    long timeNanos = 0;
    for (var metric :
        resource.getScopeMetricsList().stream()
            .flatMap(scope -> scope.getMetricsList().stream())
            .toList()) {
      for (var point :
          metric.hasSum()
              ? metric.getSum().getDataPointsList()
              : metric.getGauge().getDataPointsList()) {
        Map<String, String> attributes = attributes(point.getAttributesList());
        boolean heapUsed =
            metric.getName().equals("jvm.memory.used") && attributes.containsValue("heap");
        if (heapUsed || metric.getName().startsWith("pilotlight.gc.")) {
          sums.merge(
              heapUsed ? Figures.HEAP_USED : metric.getName(),
              point.getAsDouble() + (double) point.getAsInt(),
              Double::sum);
          Optional.ofNullable(attributes.get("quality"))
              .ifPresent(quality -> values.put("pilotlight.gc.live_set.quality", quality));
          timeNanos = point.getTimeUnixNano();
        }
      }
    }
    sums.forEach((name, sum) -> values.put(name, sum.toString()));
    return new Figures(
        attributes(resource.getResource().getAttributesList()), timeNanos / 1_000_000, values);
  }
}
