package dev.pilotlight.exporter.delivery;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where one signal goes, and how.
 *
 * @param url the whole URL for HTTP; for gRPC, only its scheme, host and port matter
 */
public record Destination(
    Signal signal,
    URI url,
    boolean grpc,
    boolean gzip,
    Map<String, String> headers,
    Duration timeout,
    @Nullable Path trustedCertificates,
    @Nullable Path clientCertificate,
    @Nullable Path clientKey) {

  boolean isSecure() {
    return "https".equalsIgnoreCase(url.getScheme());
  }

  /** Leaves out the headers, the path and the query, any of which may hold a secret. */
  @Override
  public String toString() {
    return url.getScheme() + "://" + url.getAuthority();
  }
}
