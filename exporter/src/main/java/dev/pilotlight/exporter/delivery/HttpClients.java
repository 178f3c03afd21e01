package dev.pilotlight.exporter.delivery;

import io.opentelemetry.exporter.internal.TlsUtil;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * Builds HTTP clients that leave the JVM's default TLS context alone: first use would freeze it.
 */
final class HttpClients {
  private HttpClients() {}

  static OkHttpClient create(Destination destination) throws IOException, GeneralSecurityException {
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .callTimeout(destination.timeout())
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            // A redirect would turn the POST into a GET, or take our headers to another host.
            .followRedirects(false);
    if (destination.isSecure()) {
      X509TrustManager trust = trustManager(destination.trustedCertificates());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keyManagers(destination), new TrustManager[] {trust}, null);
      client.sslSocketFactory(context.getSocketFactory(), trust);
    } else {
      client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
      if (destination.grpc()) {
        // Without TLS there is no tunnel, and an HTTP proxy cannot carry bare HTTP/2.
        client.protocols(List.of(Protocol.H2_PRIOR_KNOWLEDGE)).proxy(java.net.Proxy.NO_PROXY);
      }
    }
    return client.build();
  }

  private static X509TrustManager trustManager(@Nullable Path certificates)
      throws IOException, GeneralSecurityException {
    if (certificates != null) {
      return TlsUtil.trustManager(Files.readAllBytes(certificates));
    }
    TrustManagerFactory system =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    system.init(jvmTrustStore());
    return (X509TrustManager) system.getTrustManagers()[0];
  }

  /**
   * Not through the JDK's shared cache, where our load can race with the application's and hand it
   * stale trust.
   */
  private static @Nullable KeyStore jvmTrustStore() throws IOException, GeneralSecurityException {
    Path security = Path.of(System.getProperty("java.home"), "lib", "security");
    Optional<File> file =
        Stream.of(
                new File(
                    System.getProperty(
                        "javax.net.ssl.trustStore", security.resolve("jssecacerts").toString())),
                security.resolve("cacerts").toFile())
            .filter(File::isFile)
            .findFirst();
    String password = System.getProperty("javax.net.ssl.trustStorePassword", "");
    return file.isEmpty()
        ? null
        : KeyStore.getInstance(file.get(), password.isEmpty() ? null : password.toCharArray());
  }

  private static KeyManager[] keyManagers(Destination destination) throws IOException {
    Path key = destination.clientKey();
    Path certificate = destination.clientCertificate();
    return key == null || certificate == null
        ? new KeyManager[0]
        : new KeyManager[] {
          TlsUtil.keyManager(Files.readAllBytes(key), Files.readAllBytes(certificate))
        };
  }
}
