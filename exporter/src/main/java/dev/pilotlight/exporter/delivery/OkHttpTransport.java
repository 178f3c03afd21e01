package dev.pilotlight.exporter.delivery;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLException;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * OTLP over HTTP or gRPC. It uses OkHttp directly, because the SDK's senders hide {@code
 * Retry-After} and {@code RetryInfo}. Owned by its channel's thread.
 */
final class OkHttpTransport implements Transport {
  private static final long MAX_REPLY_BYTES = 64 * 1024;
  private static final int GRPC_PREFIX_BYTES = 5;

  private final Destination destination;
  private @Nullable OkHttpClient client;

  OkHttpTransport(Destination destination) {
    this.destination = destination;
  }

  @Override
  public Outcome send(byte[] body) {
    try {
      if (client == null) {
        client = HttpClients.create(destination);
      }
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      return Outcome.retry(
          "cannot read the TLS files (PEM certificates, and a PKCS#8 key): " + e.getMessage(), 0);
    }
    try (Response response = client.newCall(request(body)).execute()) {
      byte[] reply = response.peekBody(MAX_REPLY_BYTES).bytes();
      return destination.grpc() && response.code() == 200
          ? grpcOutcome(response, reply)
          : Replies.ofHttp(response.code(), response.header("Retry-After"), reply);
    } catch (IOException e) {
      // An HTTP/2 connection outlives a failed call, even when its peer is gone.
      client.connectionPool().evictAll();
      if (e instanceof SSLException) {
        client = null; // The certificates on disk may have been renewed.
      }
      return Outcome.retry(explain(e), 0);
    }
  }

  private Request request(byte[] body) {
    Request.Builder request = new Request.Builder().header("User-Agent", "pilotlight");
    destination.headers().forEach(request::header);
    if (destination.signal() == Signal.PROFILES) {
      request.header("OTLP-Profiles-Development-Version", "1");
    }
    if (destination.gzip()) {
      request.header(destination.grpc() ? "grpc-encoding" : "Content-Encoding", "gzip");
    }
    HttpUrl url = HttpUrl.get(destination.url().toString());
    if (!destination.grpc()) {
      return request
          .url(url)
          .post(RequestBody.create(body, MediaType.get("application/x-protobuf")))
          .build();
    }
    byte[] framed =
        ByteBuffer.allocate(GRPC_PREFIX_BYTES + body.length)
            .put((byte) (destination.gzip() ? 1 : 0))
            .putInt(body.length)
            .put(body)
            .array();
    return request
        .url(
            url.newBuilder()
                .encodedPath("/" + destination.signal().grpcMethod())
                .query(null)
                .build())
        .header("te", "trailers")
        .post(RequestBody.create(framed, MediaType.get("application/grpc")))
        .build();
  }

  private static Outcome grpcOutcome(Response response, byte[] reply) throws IOException {
    // An error comes in the headers when there is no message, and in the trailers otherwise.
    okhttp3.Headers fields =
        response.header("grpc-status") != null ? response.headers() : response.trailers();
    String status = fields.get("grpc-status");
    if (status == null || !status.matches("\\d{1,2}")) {
      return Outcome.rejected(
          "the server does not speak gRPC: set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf");
    }
    ByteString details =
        ByteString.decodeBase64(
            Objects.requireNonNullElse(fields.get("grpc-status-details-bin"), ""));
    byte[] message =
        Arrays.copyOfRange(reply, Math.min(GRPC_PREFIX_BYTES, reply.length), reply.length);
    if (message.length > 0 && reply[0] == 1) {
      // A gRPC server answers in the encoding that it was addressed in.
      try (InputStream plain = new GZIPInputStream(new ByteArrayInputStream(message))) {
        message = plain.readNBytes((int) MAX_REPLY_BYTES);
      }
    }
    return Replies.ofGrpc(
        Integer.parseInt(status), details == null ? new byte[0] : details.toByteArray(), message);
  }

  private String explain(IOException failure) {
    if (failure instanceof ConnectException || failure instanceof NoRouteToHostException) {
      return "cannot connect: start a Collector there, or set OTEL_EXPORTER_OTLP_ENDPOINT or"
          + " output.dir";
    }
    if (failure instanceof UnknownHostException) {
      return "unknown host: check OTEL_EXPORTER_OTLP_ENDPOINT";
    }
    if (failure instanceof InterruptedIOException) {
      return "no answer in time: check the network, or raise OTEL_EXPORTER_OTLP_TIMEOUT";
    }
    if (failure instanceof SSLException) {
      return "TLS failed: check that the server uses TLS, that its certificate names this host, and"
          + " OTEL_EXPORTER_OTLP_CERTIFICATE and _CLIENT_CERTIFICATE";
    }
    return destination.grpc()
        ? "the connection broke: if this is an HTTP port (4318), set"
            + " OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf"
        : "the connection broke: if this is a gRPC port (4317), set"
            + " OTEL_EXPORTER_OTLP_PROTOCOL=grpc";
  }
}
