package dev.pilotlight.e2e.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mockwebserver3.MockWebServer;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** A private authority, with certificates for a server on loopback and for a client. */
public final class Certificates {
  public final HeldCertificate authority =
      new HeldCertificate.Builder().certificateAuthority(0).build();
  public final HeldCertificate client = new HeldCertificate.Builder().signedBy(authority).build();
  private final HeldCertificate server =
      new HeldCertificate.Builder()
          .signedBy(authority)
          .addSubjectAlternativeName("127.0.0.1")
          .build();

  public void serve(MockWebServer mock) {
    mock.useHttps(
        new HandshakeCertificates.Builder()
            .addTrustedCertificate(authority.certificate())
            .heldCertificate(server)
            .build()
            .sslSocketFactory());
  }

  /** With Windows line ends, as such files often have. */
  public static Path save(Path file, String pem) throws IOException {
    return Files.writeString(file, pem.replace("\n", "\r\n"));
  }
}
