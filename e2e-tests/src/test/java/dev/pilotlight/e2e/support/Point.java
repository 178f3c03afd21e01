package dev.pilotlight.e2e.support;

import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One data point of a metric. A histogram gives its sum, and its count as {@code <name>.count}. */
public record Point(
    String name,
    Map<String, String> resource,
    Map<String, String> attributes,
    long timeNanos,
    double value) {
  static List<Point> all(ExportMetricsServiceRequest request) {
    List<Point> points = new ArrayList<>();
    for (var resourceMetrics : request.getResourceMetricsList()) {
      Map<String, String> resource = asMap(resourceMetrics.getResource().getAttributesList());
      for (var scope : resourceMetrics.getScopeMetricsList()) {
        Map<String, String> scoped = new HashMap<>(resource);
        scoped.put("scope", scope.getScope().getName());
        for (var metric : scope.getMetricsList()) {
          for (var point :
              metric.hasSum()
                  ? metric.getSum().getDataPointsList()
                  : metric.getGauge().getDataPointsList()) {
            points.add(
                new Point(
                    metric.getName(),
                    scoped,
                    asMap(point.getAttributesList()),
                    point.getTimeUnixNano(),
                    point.getAsDouble() + (double) point.getAsInt()));
          }
          for (var point : metric.getHistogram().getDataPointsList()) {
            points.add(
                new Point(
                    metric.getName(),
                    scoped,
                    asMap(point.getAttributesList()),
                    point.getTimeUnixNano(),
                    point.getSum()));
            points.add(
                new Point(
                    metric.getName() + ".count",
                    scoped,
                    asMap(point.getAttributesList()),
                    point.getTimeUnixNano(),
                    (double) point.getCount()));
          }
        }
      }
    }
    return points;
  }

  public static Map<String, String> asMap(List<KeyValue> attributes) {
    Map<String, String> map = new HashMap<>();
    attributes.forEach(
        attribute ->
            map.put(
                attribute.getKey(),
                attribute.getValue().hasBoolValue()
                    ? String.valueOf(attribute.getValue().getBoolValue())
                    : attribute.getValue().getStringValue()));
    return map;
  }
}
