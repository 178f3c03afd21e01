package dev.pilotlight.cli.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.read.OtlpMetricsReader;
import dev.pilotlight.cli.read.OtlpReader;
import dev.pilotlight.cli.read.Payloads;
import dev.pilotlight.cli.report.TextReport;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The OTLP receiver and the page, on one loopback port. */
public final class Viewer {
  private static final String HTML = "text/html; charset=utf-8";
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String PROTOBUF = "application/x-protobuf";
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Map<String, String> FILES =
      Map.of(
          "/",
          "index.html",
          "/viewer.js",
          "viewer.js",
          "/viewer.css",
          "viewer.css",
          "/uplot.js",
          UPLOT + "uPlot.iife.min.js",
          "/uplot.css",
          UPLOT + "uPlot.min.css");
  private static final String POLICY =
      "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'";

  private record Reply(int status, String contentType, String body) {}

  private final History history;
  private final HttpServer server;

  public Viewer(History history, int port) throws IOException {
    this.history = history;
    // A client that stalls in its request must not hold a worker for ever.
    System.setProperty("sun.net.httpserver.maxReqTime", "30");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext("/", this::handle);
    server.setExecutor(Executors.newFixedThreadPool(4));
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      Reply reply;
      try {
        reply =
            isFromAnotherSite(exchange.getRequestHeaders(), path)
                ? new Reply(403, TEXT, "only the viewer's own page may ask")
                : exchange.getRequestMethod().equals("POST")
                    ? receive(exchange, path)
                    : show(path, Query.parse(exchange.getRequestURI().getRawQuery()));
      } catch (BadInput | IllegalArgumentException | OutOfMemoryError e) {
        reply =
            new Reply(
                400,
                TEXT,
                TextReport.printable("refused a request to " + path + ": " + e.getMessage()));
        System.err.println("pilotlight: " + reply.body());
      }
      exchange
          .getResponseHeaders()
          .putAll(
              Map.of(
                  "Content-Type", List.of(reply.contentType()),
                  "X-Content-Type-Options", List.of("nosniff"),
                  "Cross-Origin-Resource-Policy", List.of("same-origin"),
                  "Cache-Control", List.of("no-store"),
                  // The flame graph's library writes its script into its page.
                  "Content-Security-Policy",
                      List.of(
                          path.equals("/flame")
                              ? POLICY + "; script-src 'unsafe-inline'"
                              : POLICY)));
      byte[] body = reply.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  /**
   * Any page in the user's browser can reach loopback, or point a name of its own at it. A link may
   * open ours.
   */
  private static boolean isFromAnotherSite(Headers headers, String path) {
    String host = Objects.toString(headers.getFirst("Host"), "");
    return !host.matches("(?i)(localhost|127\\.0\\.0\\.1|\\[::1\\])(:\\d+)?")
        || !Objects.requireNonNullElse(headers.getFirst("Origin"), "http://" + host)
            .equals("http://" + host)
        || (!path.equals("/")
            && !Objects.toString(headers.getFirst("Sec-Fetch-Site"), "none")
                .matches("none|same-origin"));
  }

  private Reply receive(HttpExchange exchange, String path) throws IOException {
    if (!Objects.toString(exchange.getRequestHeaders().getFirst("Content-Type"), "")
        .toLowerCase(Locale.ROOT)
        .startsWith(PROTOBUF)) {
      return new Reply(415, TEXT, "send " + PROTOBUF);
    }
    switch (path) {
      case "/v1development/profiles" ->
          history.addSeries(OtlpReader.profiles(Payloads.read(exchange.getRequestBody())));
      case "/v1/metrics" ->
          history.addFigures(OtlpMetricsReader.read(Payloads.read(exchange.getRequestBody())));
      // An OpenTelemetry agent in the same JVM sends these here too, and would log a refusal.
      case "/v1/traces", "/v1/logs" -> Payloads.read(exchange.getRequestBody());
      default -> {
        return new Reply(404, TEXT, "not an OTLP path");
      }
    }
    return new Reply(200, PROTOBUF, "");
  }

  private Reply show(String path, Query query) throws IOException {
    return switch (path) {
      case "/api/profile" ->
          new Reply(
              200,
              "application/json",
              new Gson().toJson(new ProfileView(history.series(), query).overview()));
      case "/api/memory" ->
          new Reply(200, "application/json", new Gson().toJson(MemoryView.of(history, query)));
      case "/flame" -> new Reply(200, HTML, new ProfileView(history.series(), query).flamePage());
      default -> file(FILES.get(path));
    };
  }

  private static Reply file(@Nullable String name) throws IOException {
    if (name == null) {
      return new Reply(404, TEXT, "not found");
    }
    try (InputStream in = requireNonNull(Viewer.class.getResourceAsStream(name))) {
      return new Reply(
          200,
          name.endsWith(".js") ? "text/javascript" : name.endsWith(".css") ? "text/css" : HTML,
          new String(in.readAllBytes(), UTF_8));
    }
  }
}
