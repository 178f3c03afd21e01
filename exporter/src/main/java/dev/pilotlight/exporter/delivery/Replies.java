package dev.pilotlight.exporter.delivery;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a server's answers by the rules of the OTLP specification. A server's own words are never
 * repeated, since a gateway may echo our credentials in them.
 */
final class Replies {
  private static final Set<Integer> RETRIED_HTTP = Set.of(429, 502, 503, 504);
  private static final Set<Integer> RETRIED_GRPC = Set.of(1, 4, 10, 11, 14, 15);
  private static final int GRPC_RESOURCE_EXHAUSTED = 8;
  private static final byte[] EMPTY_PARTIAL_SUCCESS = {0x0a, 0};

  private static final String NO_PIPELINE =
      "the Collector has no pipeline for this signal; a profiles pipeline needs"
          + " --feature-gates=service.profilesSupport";
  private static final String NOT_ALLOWED = "check the credentials in OTEL_EXPORTER_OTLP_HEADERS";
  private static final String TOO_LARGE =
      "raise the server's limit on the size of a request to 4 MiB";
  private static final String OVERLOADED = "the server is overloaded or restarting";
  private static final String SEE_SERVER = "see the server's log";

  private Replies() {}

  static Outcome ofHttp(int status, @Nullable String retryAfter, byte[] body) {
    if (status / 100 == 2) {
      return ofSuccess(body);
    }
    if (RETRIED_HTTP.contains(status)) {
      return Outcome.retry("HTTP " + status + ": " + OVERLOADED, retryAfterMillis(retryAfter));
    }
    String cure =
        switch (status) {
          case 401, 403 -> NOT_ALLOWED;
          case 404 -> NO_PIPELINE;
          case 413 -> TOO_LARGE;
          default -> SEE_SERVER;
        };
    return Outcome.rejected("HTTP " + status + ": " + cure);
  }

  /** {@code details} is a {@code google.rpc.Status}. */
  static Outcome ofGrpc(int status, byte[] details, byte[] message) {
    if (status == 0) {
      return ofSuccess(message);
    }
    OptionalLong delayMillis = retryInfoMillis(details);
    if (RETRIED_GRPC.contains(status)
        || (status == GRPC_RESOURCE_EXHAUSTED && delayMillis.isPresent())) {
      return Outcome.retry("gRPC status " + status + ": " + OVERLOADED, delayMillis.orElse(0));
    }
    String cure =
        switch (status) {
          case 7, 16 -> NOT_ALLOWED;
          case 12 -> NO_PIPELINE;
          case GRPC_RESOURCE_EXHAUSTED -> TOO_LARGE;
          default -> SEE_SERVER;
        };
    return Outcome.rejected("gRPC status " + status + ": " + cure);
  }

  private static Outcome ofSuccess(byte[] response) {
    // The usual answers, which spare the host the parser's classes.
    if (response.length == 0 || Arrays.equals(response, EMPTY_PARTIAL_SUCCESS)) {
      return Outcome.accepted("");
    }
    UnknownFieldSet partialSuccess = child(parse(ByteString.copyFrom(response)), 1);
    if (number(partialSuccess, 1) > 0) {
      return new Outcome(
          Outcome.Verdict.PARTLY_ACCEPTED,
          "the server rejected a part of a request: " + SEE_SERVER,
          0);
    }
    return Outcome.accepted(
        partialSuccess.hasField(2)
            ? "the server took a request with a warning: " + SEE_SERVER
            : "");
  }

  private static long retryAfterMillis(@Nullable String header) {
    if (header == null) {
      return 0;
    }
    try {
      return header.matches("\\d{1,9}")
          ? SECONDS.toMillis(Long.parseLong(header))
          : Duration.between(
                  Instant.now(),
                  ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant())
              .toMillis();
    } catch (DateTimeParseException e) {
      return 0;
    }
  }

  private static OptionalLong retryInfoMillis(byte[] status) {
    for (ByteString detail :
        parse(ByteString.copyFrom(status)).getField(3).getLengthDelimitedList()) {
      UnknownFieldSet any = parse(detail);
      if (bytes(any, 1).toStringUtf8().endsWith("/google.rpc.RetryInfo")) {
        UnknownFieldSet delay = child(child(any, 2), 1);
        return OptionalLong.of(
            SECONDS.toMillis(number(delay, 1)) + NANOSECONDS.toMillis(number(delay, 2)));
      }
    }
    return OptionalLong.empty();
  }

  private static UnknownFieldSet child(UnknownFieldSet message, int field) {
    return parse(bytes(message, field));
  }

  private static ByteString bytes(UnknownFieldSet message, int field) {
    return ByteString.copyFrom(message.getField(field).getLengthDelimitedList());
  }

  private static long number(UnknownFieldSet message, int field) {
    List<Long> values = message.getField(field).getVarintList();
    return values.isEmpty() ? 0 : values.get(0);
  }

  /** Some servers answer in plain text, which tells us nothing more than the status did. */
  private static UnknownFieldSet parse(ByteString message) {
    try {
      return message.isEmpty()
          ? UnknownFieldSet.getDefaultInstance()
          : UnknownFieldSet.parseFrom(message);
    } catch (InvalidProtocolBufferException e) {
      return UnknownFieldSet.getDefaultInstance();
    }
  }
}
