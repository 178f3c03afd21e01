package dev.pilotlight.benchmarks;

import dev.pilotlight.harness.Project;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.RunnerException;

/**
 * What we add to spans, beside Pyroscope's bridge, which works when a root span starts and ends.
 */
@State(Scope.Thread)
public class SpanBenchmark {
  private static final String WITH_BRIDGE = "pyroscope.bridge";

  private final Tracer tracer = tracer();
  private final Span open = tracer.spanBuilder("open").startSpan();

  private static Tracer tracer() {
    SdkTracerProviderBuilder provider =
        SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()));
    if (Boolean.getBoolean(WITH_BRIDGE)) {
      try {
        ClassLoader bridge =
            new URLClassLoader(new URL[] {Project.PYROSCOPE_BRIDGE.toUri().toURL()});
        Object builder =
            bridge
                .loadClass("io.otel.pyroscope.PyroscopeOtelConfiguration$Builder")
                .getConstructor()
                .newInstance();
        provider.addSpanProcessor(
            (SpanProcessor)
                bridge
                    .loadClass("io.otel.pyroscope.PyroscopeOtelSpanProcessor")
                    .getConstructors()[0]
                    .newInstance(builder.getClass().getMethod("build").invoke(builder), null));
      } catch (IOException | ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    return provider.build().get("benchmark");
  }

  @Benchmark
  public void activate() {
    activateAndClose(open);
  }

  private static void activateAndClose(Span span) {
    try (io.opentelemetry.context.Scope scope = span.makeCurrent()) {
      // Only the switch is measured.
    }
  }

  @Benchmark
  public void rootSpan() {
    Span span = tracer.spanBuilder("GET /cart").startSpan();
    activateAndClose(span);
    span.end();
  }

  static void run(Options options) throws IOException, RunnerException {
    try (ByteSink sink = new ByteSink()) {
      for (int jdk : options.jdks(17, 25)) {
        for (String method : List.of("activate", "rootSpan")) {
          double bare = Jmh.nanos(Jmh.options(jdk, List.of(), SpanBenchmark.class, method, 2));
          double ours =
              Jmh.nanos(
                      Jmh.options(
                          jdk, Profiler.PILOTLIGHT.flags(sink), SpanBenchmark.class, method, 3))
                  - bare;
          double theirs =
              Jmh.nanos(
                      Jmh.options(
                          jdk,
                          List.of("-D" + WITH_BRIDGE + "=true"),
                          SpanBenchmark.class,
                          method,
                          3))
                  - bare;
          System.out.printf(
              Locale.ROOT,
              "JDK %d, %s: %.0f ns bare; Pilotlight adds %.0f, Pyroscope's bridge adds %.0f%n",
              jdk,
              method,
              bare,
              ours,
              theirs);
        }
      }
    }
  }
}
