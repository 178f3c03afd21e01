package dev.pilotlight.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pilotlight.exporter.delivery.Destination;
import dev.pilotlight.exporter.delivery.Signal;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The standard {@code OTEL_*} variables that say whether, where and how to send. */
public final class OtelSettings {
  private static final String OTLP = "otel.exporter.otlp.";
  private static final Syntax<Duration> MILLIS =
      Syntax.number("milliseconds", 0, Integer.MAX_VALUE).map(Duration::ofMillis);
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:(?:[\\w-]{1,63}\\.)*[\\w-]{1,63}\\.?|\\[[\\p{XDigit}:.]+\\])(?::([1-9]\\d{0,4}))?");
  private static final Syntax<Path> FILE = new Syntax<>("the path of a PEM file", Path::of);

  /** The specification's list of pairs, in which a plus sign is itself. */
  static final Syntax<Map<String, String>> PAIRS =
      new Syntax<>(
          "key=value,key=value, with commas and percent signs in values percent-encoded",
          text -> {
            Map<String, String> pairs = new LinkedHashMap<>();
            for (String pair : text.split(",", 0)) {
              if (!pair.isBlank()) {
                String[] keyAndValue = pair.replace("+", "%2B").split("=", 2);
                Syntax.require(keyAndValue.length == 2 && !keyAndValue[0].isBlank());
                pairs.put(
                    URLDecoder.decode(keyAndValue[0].strip(), UTF_8),
                    URLDecoder.decode(keyAndValue[1].strip(), UTF_8));
              }
            }
            return pairs;
          });

  private static final Syntax<Map<String, String>> HEADERS =
      PAIRS.map(
          pairs -> {
            pairs.forEach(
                (name, value) ->
                    Syntax.require(name.matches("[!-~]+") && value.matches("[ -~\\t]*")));
            return pairs;
          });

  private final Environment environment;

  public OtelSettings(Environment environment) {
    this.environment = environment;
  }

  public boolean sdkDisabled() {
    return environment.get("otel.sdk.disabled", Syntax.BOOLEAN).orElse(false);
  }

  public Optional<Duration> metricInterval() {
    return environment
        .get("otel.metric.export.interval", MILLIS)
        .filter(interval -> !interval.isZero());
  }

  /** Empty if the signal is switched off, or has no endpoint and needs none. */
  public Optional<Destination> destination(Signal signal, boolean useDefaultEndpoint) {
    // The variable is the application's too, so it may list exporters that only the application
    // has.
    if (environment
        .text("otel." + signal + ".exporter")
        .filter(names -> !names.toLowerCase(Locale.ROOT).contains("otlp"))
        .isPresent()) {
      return Optional.empty();
    }
    boolean grpc =
        get(signal, "protocol", Syntax.oneOf("http/protobuf", "grpc"))
            .filter("grpc"::equals)
            .isPresent();
    Syntax<URI> urls = urls(grpc, get(signal, "insecure", Syntax.BOOLEAN).orElse(false));
    Optional<URI> url =
        environment
            .get(OTLP + signal + ".endpoint", urls)
            .or(
                () ->
                    environment
                        .get(OTLP + "endpoint", urls)
                        .or(
                            () ->
                                Optional.of(
                                        URI.create(
                                            grpc
                                                ? "http://localhost:4317"
                                                : "http://localhost:4318"))
                                    .filter(unused -> useDefaultEndpoint))
                        .map(base -> withPath(base, signal.httpPath())));
    return url.map(found -> destination(signal, found, grpc));
  }

  private Destination destination(Signal signal, URI url, boolean grpc) {
    Optional<Path> certificate = get(signal, "client.certificate", FILE);
    Optional<Path> key = get(signal, "client.key", FILE);
    if (certificate.isPresent() != key.isPresent()) {
      environment.warn(
          "OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE and _CLIENT_KEY are ignored: set both or neither");
    }
    return new Destination(
        signal,
        url,
        grpc,
        get(signal, "compression", Syntax.oneOf("gzip", "none")).orElse("gzip").equals("gzip"),
        get(signal, "headers", HEADERS).orElse(Map.of()),
        get(signal, "timeout", MILLIS).orElse(Duration.ofSeconds(10)),
        get(signal, "certificate", FILE).orElse(null),
        certificate.orElse(null),
        key.orElse(null));
  }

  private <T> Optional<T> get(Signal signal, String option, Syntax<T> syntax) {
    return environment
        .get(OTLP + signal + "." + option, syntax)
        .or(() -> environment.get(OTLP + option, syntax));
  }

  private static Syntax<URI> urls(boolean grpc, boolean insecure) {
    return new Syntax<>(
        "a URL that starts with http:// or https://, and has no user or password (those go in"
            + " OTEL_EXPORTER_OTLP_HEADERS)",
        text -> {
          URI url =
              URI.create(
                  grpc && !text.contains("://")
                      ? (insecure ? "http://" : "https://") + text
                      : text);
          Syntax.require(String.valueOf(url.getScheme()).matches("(?i)https?"));
          // Not URI's own idea of a host, which refuses the underscores that Compose allows.
          Matcher address = ADDRESS.matcher(Objects.toString(url.getRawAuthority(), ""));
          Syntax.require(
              address.matches()
                  && (address.group(1) == null || Integer.parseInt(address.group(1)) <= 0xffff));
          return url;
        });
  }

  private static URI withPath(URI base, String path) {
    String query = base.getRawQuery() == null ? "" : "?" + base.getRawQuery();
    return URI.create(
        base.getScheme()
            + "://"
            + base.getRawAuthority()
            + base.getRawPath().replaceFirst("/*$", "/")
            + path
            + query);
  }
}
