package dev.pilotlight.exporter.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricRequestTest {
  private final MetricRequest request = new MetricRequest(1_000, 2_000);

  private List<Metric> decoded() throws IOException {
    return ExportMetricsServiceRequest.parseFrom(request.encode(Map.of("service.name", "cart")))
        .getResourceMetrics(0)
        .getScopeMetrics(0)
        .getMetricsList();
  }

  @Test
  void pointsOfOneNameShareAMetricOfTheRightType() throws IOException {
    request.counter("sent", "By", 7, "signal", "profiles");
    request.level("threads", "{thread}", 3, "daemon", true);
    request.counter("sent", "By", 8, "signal", "metrics");
    request.seconds("time", 1_500_000_000);
    request.gauge("share", "1", 0.25);

    List<Metric> metrics = decoded();
    assertThat(metrics)
        .extracting(
            metric ->
                metric.getName() + " " + metric.getUnit() + " " + metric.getSum().getIsMonotonic())
        .containsExactly("sent By true", "threads {thread} false", "time s true", "share 1 false");
    assertThat(metrics.get(0).getSum().getAggregationTemporality())
        .isEqualTo(AggregationTemporality.AGGREGATION_TEMPORALITY_CUMULATIVE);
    assertThat(metrics.get(0).getSum().getDataPointsList())
        .extracting(NumberDataPoint::getAsInt)
        .containsExactly(7L, 8L);
    NumberDataPoint threads = metrics.get(1).getSum().getDataPoints(0);
    assertThat(threads.getAttributes(0).getValue().getBoolValue()).isTrue();
    assertThat(List.of(threads.getStartTimeUnixNano(), threads.getTimeUnixNano()))
        .containsExactly(1_000L, 2_000L);
    assertThat(metrics.get(2).getSum().getDataPoints(0).getAsDouble()).isEqualTo(1.5);
    assertThat(metrics.get(3).getGauge().getDataPoints(0).getAsDouble()).isEqualTo(0.25);
  }

  @Test
  void aHistogramKeepsEveryValueAndABoundBelongsToTheBucketBelow() throws IOException {
    Histogram values = new Histogram(List.of(1.0, 10.0));
    IntStream.range(0, 20_000).forEach(i -> values.add(1));
    values.add(2);
    values.add(11);
    request.histogram("pauses", "s", values);

    HistogramDataPoint point = decoded().get(0).getHistogram().getDataPoints(0);
    assertThat(point.getBucketCountsList()).containsExactly(20_000L, 1L, 1L);
    assertThat(point.getCount()).isEqualTo(20_002);
    assertThat(List.of(point.getSum(), point.getMin(), point.getMax()))
        .containsExactly(20_013.0, 1.0, 11.0);
  }
}
