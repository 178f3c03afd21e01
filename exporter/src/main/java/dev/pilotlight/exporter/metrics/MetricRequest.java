package dev.pilotlight.exporter.metrics;

import static io.opentelemetry.sdk.metrics.data.AggregationTemporality.CUMULATIVE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.exporter.internal.otlp.metrics.MetricsRequestMarshaler;
import io.opentelemetry.sdk.common.InstrumentationScopeInfo;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.GaugeData;
import io.opentelemetry.sdk.metrics.data.HistogramData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.LongPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.data.SumData;
import io.opentelemetry.sdk.metrics.internal.data.ImmutableMetricData;
import io.opentelemetry.sdk.resources.Resource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One reading of the metrics, which the OpenTelemetry SDK encodes. The agent keeps its own totals,
 * so the SDK's meters would only copy them, and load more classes into the host. Not thread-safe.
 */
public final class MetricRequest {
  private static final InstrumentationScopeInfo SCOPE =
      InstrumentationScopeInfo.create("dev.pilotlight");

  private enum Type {
    COUNTER,
    LEVEL,
    SECONDS,
    GAUGE,
    HISTOGRAM
  }

  private static final class Metric {
    final Type type;
    final String unit;
    final List<LongPointData> longs = new ArrayList<>();
    final List<DoublePointData> doubles = new ArrayList<>();
    final List<HistogramPointData> histograms = new ArrayList<>();

    Metric(Type type, String unit) {
      this.type = type;
      this.unit = unit;
    }
  }

  private final Map<String, Metric> metrics = new LinkedHashMap<>();
  private final long startEpochNanos;
  private final long epochNanos;

  public MetricRequest(long startEpochNanos, long epochNanos) {
    this.startEpochNanos = startEpochNanos;
    this.epochNanos = epochNanos;
  }

  /** A total that only grows. {@code attributes} are keys and their values, in turn. */
  public void counter(String name, String unit, long value, Object... attributes) {
    metric(name, Type.COUNTER, unit).longs.add(longPoint(value, attributes));
  }

  /** A total that may also fall. */
  public void level(String name, String unit, long value, Object... attributes) {
    metric(name, Type.LEVEL, unit).longs.add(longPoint(value, attributes));
  }

  /** A counter of time. */
  public void seconds(String name, long nanos) {
    metric(name, Type.SECONDS, "s").doubles.add(doublePoint((double) nanos / 1e9));
  }

  public void gauge(String name, String unit, double value, Object... attributes) {
    metric(name, Type.GAUGE, unit).doubles.add(doublePoint(value, attributes));
  }

  public void histogram(String name, String unit, Histogram values, Object... attributes) {
    metric(name, Type.HISTOGRAM, unit)
        .histograms
        .add(
            HistogramPointData.create(
                startEpochNanos,
                epochNanos,
                attributesOf(attributes),
                values.sum(),
                true,
                values.min(),
                true,
                values.max(),
                values.bounds(),
                values.counts()));
  }

  private Metric metric(String name, Type type, String unit) {
    return metrics.computeIfAbsent(name, unused -> new Metric(type, unit));
  }

  private LongPointData longPoint(long value, Object... attributes) {
    return LongPointData.create(startEpochNanos, epochNanos, attributesOf(attributes), value);
  }

  private DoublePointData doublePoint(double value, Object... attributes) {
    return DoublePointData.create(
        startEpochNanos, epochNanos, attributesOf(attributes), value, List.of());
  }

  private static Attributes attributesOf(Object... keysAndValues) {
    AttributesBuilder attributes = Attributes.builder();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      if (keysAndValues[i + 1] instanceof Boolean flag) {
        attributes.put((String) keysAndValues[i], flag);
      } else {
        attributes.put((String) keysAndValues[i], keysAndValues[i + 1].toString());
      }
    }
    return attributes.build();
  }

  /** Returns an uncompressed ExportMetricsServiceRequest. */
  public byte[] encode(Map<String, String> resourceAttributes) throws IOException {
    AttributesBuilder attributes = Attributes.builder();
    resourceAttributes.forEach(attributes::put);
    Resource resource = Resource.create(attributes.build());
    List<MetricData> data = new ArrayList<>();
    metrics.forEach((name, metric) -> data.add(dataOf(resource, name, metric)));
    MetricsRequestMarshaler request = MetricsRequestMarshaler.create(data);
    ByteArrayOutputStream out = new ByteArrayOutputStream(request.getBinarySerializedSize());
    request.writeBinaryTo(out);
    return out.toByteArray();
  }

  private static MetricData dataOf(Resource resource, String name, Metric metric) {
    return switch (metric.type) {
      case COUNTER, LEVEL ->
          ImmutableMetricData.createLongSum(
              resource,
              SCOPE,
              name,
              "",
              metric.unit,
              SumData.createLongSumData(metric.type == Type.COUNTER, CUMULATIVE, metric.longs));
      case SECONDS ->
          ImmutableMetricData.createDoubleSum(
              resource,
              SCOPE,
              name,
              "",
              metric.unit,
              SumData.createDoubleSumData(true, CUMULATIVE, metric.doubles));
      case GAUGE ->
          ImmutableMetricData.createDoubleGauge(
              resource,
              SCOPE,
              name,
              "",
              metric.unit,
              GaugeData.createDoubleGaugeData(metric.doubles));
      case HISTOGRAM ->
          ImmutableMetricData.createDoubleHistogram(
              resource,
              SCOPE,
              name,
              "",
              metric.unit,
              HistogramData.create(CUMULATIVE, metric.histograms));
    };
  }
}
