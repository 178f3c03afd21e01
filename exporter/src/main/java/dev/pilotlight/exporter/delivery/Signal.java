package dev.pilotlight.exporter.delivery;

import java.util.Locale;

/** What OTLP calls the two things that we send. */
public enum Signal {
  PROFILES(
      "v1development/profiles",
      "opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export"),
  METRICS("v1/metrics", "opentelemetry.proto.collector.metrics.v1.MetricsService/Export");

  private final String httpPath;
  private final String grpcMethod;

  Signal(String httpPath, String grpcMethod) {
    this.httpPath = httpPath;
    this.grpcMethod = grpcMethod;
  }

  public String httpPath() {
    return httpPath;
  }

  String grpcMethod() {
    return grpcMethod;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
