package dev.pilotlight.agent;

import dev.pilotlight.agent.gc.GcFacts;
import dev.pilotlight.agent.output.GcMetrics;
import dev.pilotlight.agent.gc.GcMonitor;
import dev.pilotlight.agent.heap.HeapProfiles;
import dev.pilotlight.agent.output.JvmMetrics;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Environment;
import dev.pilotlight.agent.config.Identity;
import dev.pilotlight.agent.config.OtelSettings;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.AgentThreads;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.Internals;
import dev.pilotlight.agent.jvm.ProcessCounters;
import dev.pilotlight.agent.jvm.WorkFiles;
import dev.pilotlight.agent.output.HealthMetrics;
import dev.pilotlight.agent.output.Metrics;
import dev.pilotlight.agent.output.Output;
import dev.pilotlight.agent.sampling.Engine;
import dev.pilotlight.agent.sampling.Sampler;
import dev.pilotlight.agent.sampling.SamplerStatus;
import dev.pilotlight.exporter.log.Log;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Wires the stages together. The entry class calls it on a background thread. */
public final class Main {
  private static final long MAX_EXIT_DELAY_NANOS = MILLISECONDS.toNanos(1_500);

  private Main() {}

  public static void start(
      String arguments, Instrumentation instrumentation, CountDownLatch mayProceed)
      throws InterruptedException {
    Environment environment = Environment.ofThisProcess();
    Settings settings = Settings.read(arguments, environment);
    OtelSettings otel = new OtelSettings(environment);
    if (!settings.get(Setting.START_BLOCKING)) {
      mayProceed.countDown();
    }
    if (!settings.get(Setting.ENABLED) || otel.sdkDisabled()) {
      return;
    }
    Host host =
        new Host(
            Clock.SYSTEM,
            new ProcessCounters(),
            new AgentThreads(),
            new WorkFiles(settings.get(Setting.WORK_DIR)),
            new Internals(instrumentation));
    SampleCounts counts = new SampleCounts();
    SamplerStatus status = new SamplerStatus();
    Identity identity = new Identity(environment);
    long windowNanos = settings.get(Setting.WINDOW_NANOS);
    GcFacts gc = GcFacts.empty(host.clock().nanos(), windowNanos);
    host.threads().repeat("gc", new GcMonitor(host, settings, gc));
    GcMetrics gcMetrics = new GcMetrics(gc, host);
    Output output = new Output(settings, otel, identity, counts, gcMetrics::asNotes);
    Metrics metrics = new Metrics(output.metricChannel(), identity, otel.metricInterval(), List.of(new HealthMetrics(host, counts, status, output.channels()), gcMetrics, new JvmMetrics(host)),
       name -> !name.startsWith("jvm.") || settings.get(Setting.JVM_METRICS).orElseGet(() -> !JvmMetrics.areSentByAnotherAgent()));
    List<Source> sources = new ArrayList<>();
    try {
      HeapProfiles heap = new HeapProfiles(gc, host.clock(), windowNanos);
      sources.add(new Sampler(Engine.load(host.files(), host.internals()), settings, host, status, settings.profiles("heap") ? heap : null));
      sources.add(heap);
    } catch (Engine.Unavailable e) {
      Log.say("no stack sampling: " + e.getMessage());
    }
    WindowLoop loop =
        new WindowLoop(
            sources,
            new Window(host.clock(), counts),
            output,
            metrics,
            host.clock(),
            settings.get(Setting.WINDOW_NANOS),
            mayProceed::countDown);
    Thread thread = host.threads().create("windows", loop);
    Runtime.getRuntime()
        .addShutdownHook(
            host.threads()
                .create(
                    "exit",
                    () -> {
                      long deadline = System.nanoTime() + MAX_EXIT_DELAY_NANOS;
                      loop.stop();
                      try {
                        NANOSECONDS.timedJoin(thread, MAX_EXIT_DELAY_NANOS);
                        output.flush(deadline);
                      } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                      }
                    }));
    thread.start();
    mayProceed.await();
  }
}
