package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.api.LabelScope;
import dev.pilotlight.api.Pilotlight;
import dev.pilotlight.api.Probe;
import dev.pilotlight.crowd.Crowd;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Work in spans of the OpenTelemetry SDK. */
public final class Traced {
  private static final Tracer TRACER =
      SdkTracerProvider.builder()
          .addSpanProcessor(
              io.opentelemetry.sdk.trace.export.SimpleSpanProcessor.create(
                  io.opentelemetry.sdk.trace.export.SpanExporter.composite()))
          .build()
          .get("test");
  private static final Probe STEPS = Pilotlight.probe("steps", "count");
  private static final Object MONITOR = new Object();

  private Traced() {}

  public static void main(String[] arguments) throws Exception {
    inSpan("start-up", () -> {});
    Thread.sleep(1_200);
    if (arguments[0].equals("many")) {
      manyNames();
      return;
    }
    boolean virtual = arguments[0].equals("virtual");
    ExecutorService pool =
        Context.taskWrapping(virtual ? Crowd.executor() : Executors.newFixedThreadPool(3));
    Thread apples = Work.start("apples", () -> trace("apples", pool, virtual, Traced::apples));
    trace("pears", pool, virtual, Traced::pears);
    apples.join();
    pool.shutdown();
  }

  /** One trace, several windows long, whose steps hop from thread to thread in child spans. */
  private static void trace(String name, Executor pool, boolean virtual, Runnable hotMethod) {
    Span root = TRACER.spanBuilder("GET").startSpan();
    Work.truth(name, root.getSpanContext().getTraceId() + root.getSpanContext().getSpanId());
    Work.truth(name + ".attributes", ((ReadableSpan) root).toSpanData().getAttributes());
    Runnable step =
        () ->
            inSpan(
                "child",
                () ->
                    inSpan(
                        "grandchild",
                        () -> {
                          hotMethod.run();
                          if (virtual) {
                            LockSupport.parkNanos(100_000);
                            hotMethod.run();
                          }
                        }));
    try (Scope scope = (name.equals("pears") ? new Wrapper(root) : root).makeCurrent()) {
      for (long end = System.nanoTime() + SECONDS.toNanos(5); System.nanoTime() - end < 0; ) {
        CompletableFuture.runAsync(step, pool)
            .thenRunAsync(Context.current().wrap(step), pool)
            .join();
      }
      if (virtual) {
        CompletableFuture.runAsync(Work.unchecked(Traced::awaitDatabase), pool).join();
      }
    }
    root.updateName("GET /" + name).end();
  }

  /** As Micrometer's bridge makes current. */
  private record Wrapper(Span delegate) implements Span {
    @Override
    public io.opentelemetry.api.trace.SpanContext getSpanContext() {
      return delegate.getSpanContext();
    }

    @Override
    public boolean isRecording() {
      return delegate.isRecording();
    }

    @Override
    public <T> Span setAttribute(io.opentelemetry.api.common.AttributeKey<T> key, T value) {
      return delegate.setAttribute(key, value);
    }

    @Override
    public Span addEvent(String name, io.opentelemetry.api.common.Attributes attributes) {
      return this;
    }

    @Override
    public Span addEvent(
        String name, io.opentelemetry.api.common.Attributes attributes, long time, TimeUnit unit) {
      return this;
    }

    @Override
    public Span setStatus(io.opentelemetry.api.trace.StatusCode code, String description) {
      return this;
    }

    @Override
    public Span recordException(
        Throwable exception, io.opentelemetry.api.common.Attributes attributes) {
      return this;
    }

    @Override
    public Span updateName(String name) {
      return this;
    }

    @Override
    public void end() {}

    @Override
    public void end(long time, TimeUnit unit) {}
  }

  private static void awaitDatabase() throws InterruptedException {
    Thread.sleep(2_100);
  }

  private static void inSpan(String name, Runnable work) {
    Span span = TRACER.spanBuilder(name).startSpan();
    try (Scope scope = span.makeCurrent()) {
      work.run();
    } finally {
      span.end();
    }
  }

  private static void apples() {
    try (LabelScope outer = Pilotlight.label("fruit", "any");
        LabelScope tenant = Pilotlight.label("tenant", "acme");
        LabelScope inner = Pilotlight.label("fruit", "apple")) {
      work();
    }
  }

  private static void pears() {
    work();
  }

  private static void work() {
    Work.spin(200_000);
    Work.sink = new byte[16 << 10];
    STEPS.record(1);
    synchronized (MONITOR) {
      Work.spin(200_000);
    }
  }

  private static void manyNames() throws InterruptedException {
    long heapEarly = 0;
    for (int i = 0; i < 1_000_000; i++) {
      try (LabelScope user = Pilotlight.label("user", "user-" + i);
          LabelScope key = Pilotlight.label("key-" + i, "v")) {
        inSpan(
            "GET /item/" + i,
            () -> {
              Work.spin(4_000);
              STEPS.record(1);
            });
      }
      if (i == 400_000) {
        heapEarly = Probing.heapAfterGc();
      }
    }
    Work.truth("heapGrowth", Probing.heapAfterGc() - heapEarly);
  }
}
