package dev.pilotlight.exporter.metrics;

import dev.pilotlight.exporter.delivery.Channel;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.MeterProvider;
import io.opentelemetry.exporter.otlp.http.metrics.OtlpHttpMetricExporter;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.metrics.ExemplarFilter;
import io.opentelemetry.sdk.metrics.InstrumentType;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.data.AggregationTemporality;
import io.opentelemetry.sdk.metrics.data.DelegatingMetricData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.export.CollectionRegistration;
import io.opentelemetry.sdk.metrics.export.MetricExporter;
import io.opentelemetry.sdk.metrics.export.MetricReader;
import io.opentelemetry.sdk.resources.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A private OpenTelemetry SDK whose metrics go out when {@link #send} is called. The SDK's exporter
 * encodes them, and a {@link Channel} delivers them by either protocol.
 */
public final class MetricSender {
  private final Reader reader = new Reader();
  private final Meter meter;
  private final MetricExporter exporter;

  public MetricSender(Channel channel) {
    meter =
        SdkMeterProvider.builder()
            .setResource(Resource.empty())
            .setExemplarFilter(ExemplarFilter.alwaysOff())
            .registerMetricReader(reader)
            .build()
            .get("dev.pilotlight");
    exporter =
        OtlpHttpMetricExporter.builder()
            .setComponentLoader(new ChannelSender(channel))
            .setMeterProvider(MeterProvider.noop())
            .build();
  }

  public Meter meter() {
    return meter;
  }

  /**
   * Reads every instrument on the calling thread, and queues the result. The resource is given each
   * time, since the application's own SDK may settle the identity after we have started.
   */
  public void send(Map<String, String> resourceAttributes, Predicate<String> wantedName) {
    AttributesBuilder attributes = Attributes.builder();
    resourceAttributes.forEach(attributes::put);
    Resource resource = Resource.create(attributes.build());
    List<MetricData> metrics = new ArrayList<>();
    for (MetricData metric : reader.registration.collectAllMetrics()) {
      if (wantedName.test(metric.getName())) {
        metrics.add(
            new DelegatingMetricData(metric) {
              @Override
              public Resource getResource() {
                return resource;
              }
            });
      }
    }
    exporter.export(metrics);
  }

  private static final class Reader implements MetricReader {
    CollectionRegistration registration = CollectionRegistration.noop();

    @Override
    public void register(CollectionRegistration registration) {
      this.registration = registration;
    }

    @Override
    public AggregationTemporality getAggregationTemporality(InstrumentType type) {
      return AggregationTemporality.CUMULATIVE;
    }

    @Override
    public CompletableResultCode forceFlush() {
      return CompletableResultCode.ofSuccess();
    }

    @Override
    public CompletableResultCode shutdown() {
      return CompletableResultCode.ofSuccess();
    }
  }
}
