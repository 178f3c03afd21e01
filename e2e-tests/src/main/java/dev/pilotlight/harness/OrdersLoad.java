package dev.pilotlight.harness;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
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
    String base = "http://127.0.0.1:" + service.text("port");
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    long endNanos = System.nanoTime() + duration.toNanos();
    AtomicInteger requests = new AtomicInteger();
    Runnable caller =
        () -> {
          while (System.nanoTime() - endNanos < 0) {
            int number = requests.incrementAndGet();
            URI url =
                URI.create(
                    base
                        + (number % 2 == 0
                            ? "/revenue/" + number
                            : "/customers/" + number + "/orders"));
            int status =
                client
                    .sendAsync(
                        HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.discarding())
                    .join()
                    .statusCode();
            if (status != 200) {
              throw new AssertionError(url + " answered " + status);
            }
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(caller, work -> new Thread(work).start()))
        .limit(CLIENTS)
        .toList()
        .forEach(CompletableFuture::join);
    return requests.get();
  }
}
