package dev.pilotlight.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Requests for the Spring Boot example. */
public final class OrdersLoad {
  private static final int CLIENTS = 6;

  private OrdersLoad() {}

  /** Keeps the service busy for a while, and returns the number of requests answered. */
  public static int run(Child service, Duration duration) {
    String port = service.text("port");
    long endNanos = System.nanoTime() + duration.toNanos();
    AtomicInteger requests = new AtomicInteger();
    Runnable caller =
        () -> {
          while (System.nanoTime() - endNanos < 0) {
            request(port, requests.incrementAndGet());
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(caller, work -> new Thread(work).start()))
        .limit(CLIENTS)
        .toList()
        .forEach(CompletableFuture::join);
    return requests.get();
  }

  /** Makes one request, and waits for the whole answer, which must be a success. */
  public static void request(String port, int number) {
    String path = number % 2 == 0 ? "/revenue/" + number : "/customers/" + number + "/orders";
    try (InputStream answer = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
      answer.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
