package dev.pilotlight.agent.output;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableDoubleMeasurement;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import java.util.function.Consumer;

/**
 * A short way to declare instruments that are read at each export. One that reports nothing is
 * absent.
 */
public record Instruments(Meter meter) {
  static Attributes attribute(String key, String value) {
    return Attributes.of(AttributeKey.stringKey(key), value);
  }

  void counter(String name, String unit, Consumer<ObservableLongMeasurement> read) {
    meter.counterBuilder(name).setUnit(unit).buildWithCallback(read);
  }

  void seconds(String name, Consumer<ObservableDoubleMeasurement> read) {
    meter.counterBuilder(name).setUnit("s").ofDoubles().buildWithCallback(read);
  }

  void level(String name, String unit, Consumer<ObservableLongMeasurement> read) {
    meter.upDownCounterBuilder(name).setUnit(unit).buildWithCallback(read);
  }

  void gauge(String name, String unit, Consumer<ObservableDoubleMeasurement> read) {
    meter.gaugeBuilder(name).setUnit(unit).buildWithCallback(read);
  }
}
