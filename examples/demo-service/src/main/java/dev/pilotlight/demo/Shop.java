package dev.pilotlight.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/** A shop on loopback that calls itself. The first argument is how many seconds to run. */
public final class Shop {
  private static final int SHOPPERS = 8;
  private static final long THINK_NANOS = MILLISECONDS.toNanos(10);

  private Shop() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    long seconds = arguments.length == 0 ? Integer.MAX_VALUE : Long.parseLong(arguments[0]);
    System.setProperty("sun.net.httpserver.nodelay", "true");
    Catalog catalog = new Catalog();
    Inventory inventory = new Inventory();
    Sessions sessions = new Sessions();
    AuditTrail audit = new AuditTrail();

    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    route(server, "/search", catalog::search);
    route(server, "/checkout", query -> inventory.reserve(query) + audit.remember(query));
    route(server, "/cart", sessions::open);
    server.setExecutor(pool("shop-worker"));
    server.start();

    ExecutorService shoppers = pool("shopper");
    for (int i = 0; i < SHOPPERS; i++) {
      shoppers.execute(() -> browse(server.getAddress().getPort()));
    }
    SECONDS.sleep(seconds);
    System.exit(0);
  }

  private static ExecutorService pool(String name) {
    AtomicInteger number = new AtomicInteger();
    return Executors.newFixedThreadPool(
        SHOPPERS, work -> new Thread(work, name + "-" + number.incrementAndGet()));
  }

  private static void route(HttpServer server, String path, UnaryOperator<String> handler) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            byte[] body = handler.apply(exchange.getRequestURI().getQuery()).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
  }

  private static void browse(int port) {
    List<String> paths = List.of("/search", "/cart", "/checkout");
    while (true) {
      ThreadLocalRandom random = ThreadLocalRandom.current();
      URI url =
          URI.create(
              "http://127.0.0.1:"
                  + port
                  + paths.get(random.nextInt(paths.size()))
                  + "?lantern-"
                  + random.nextInt(5_000));
      try (InputStream answer = url.toURL().openStream()) {
        answer.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      LockSupport.parkNanos(THINK_NANOS);
    }
  }
}
