package dev.pilotlight.cli.read;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Figures;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the figures of the heap from an OTLP request of metrics. */
public final class OtlpMetricsReader {
  private static final OtlpAttributes INLINE = new OtlpAttributes(List.of());

  private OtlpMetricsReader() {}

  public static List<Figures> read(byte[] body) throws BadInput {
    try {
      return ExportMetricsServiceRequest.parseFrom(body).getResourceMetricsList().stream()
          .map(OtlpMetricsReader::figures)
          .filter(figures -> !figures.values().isEmpty())
          .toList();
    } catch (InvalidProtocolBufferException | IndexOutOfBoundsException e) {
      throw new BadInput("it is truncated, corrupt, or not OTLP metrics");
    }
  }

  private static Figures figures(io.opentelemetry.proto.metrics.v1.ResourceMetrics resource) {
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
        Map<String, String> attributes = INLINE.of(point.getAttributesList());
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
        INLINE.of(resource.getResource().getAttributesList()), timeNanos / 1_000_000, values);
  }
}
