package dev.pilotlight.agent;

import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Environment;
import dev.pilotlight.agent.config.Identity;
import dev.pilotlight.agent.config.OtelSettings;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.context.Contexts;
import dev.pilotlight.agent.gc.GcFacts;
import dev.pilotlight.agent.gc.GcMonitor;
import dev.pilotlight.agent.heap.HeapProfiles;
import dev.pilotlight.agent.jvm.BridgeInstaller;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.LightCompilation;
import dev.pilotlight.agent.jvm.ProcessCounters;
import dev.pilotlight.agent.output.ApiMetrics;
import dev.pilotlight.agent.output.GcMetrics;
import dev.pilotlight.agent.output.HealthMetrics;
import dev.pilotlight.agent.output.JvmMetrics;
import dev.pilotlight.agent.output.MetricSet;
import dev.pilotlight.agent.output.Metrics;
import dev.pilotlight.agent.output.Output;
import dev.pilotlight.agent.sampling.Engine;
import dev.pilotlight.agent.sampling.Sampler;
import dev.pilotlight.agent.sampling.SamplerStatus;
import dev.pilotlight.agent.sampling.Watchers;
import dev.pilotlight.agent.snapshot.Probes;
import dev.pilotlight.agent.snapshot.Snapshots;
import dev.pilotlight.agent.threads.Census;
import dev.pilotlight.agent.threads.CensusProfiles;
import dev.pilotlight.agent.threads.CensusService;
import dev.pilotlight.agent.threads.SampledThreads;
import dev.pilotlight.agent.threads.VirtualThreadCounts;
import dev.pilotlight.exporter.log.Log;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Wires the stages together. What is made here lasts as long as the JVM; {@link #open} makes what
 * lasts as long as one set of settings. Owned by the window thread.
 */
final class Stages {
  final Output output;
  final Metrics metrics;
  final Window window;

  private final Host host;
  private final SamplerStatus samplerStatus = new SamplerStatus();
  private final VirtualThreadCounts virtualThreads = new VirtualThreadCounts();
  private final List<MetricSet> ownMetrics = new ArrayList<>();
  private final List<MetricSet> standardMetrics = new ArrayList<>();
  private final Contexts contexts;
  private final Probes probes;
  private final Snapshots snapshots;
  private final Census census;
  private final CensusService censusService;
  private final GcFacts gc;
  private final Optional<Engine> engine;
  private @Nullable GcMonitor monitor;

  Stages(Instrumentation instrumentation, Settings settings, Environment environment)
      throws IOException, ReflectiveOperationException {
    host = Host.of(instrumentation, settings.get(Setting.WORK_DIR));
    host.files().deleteAbandoned();
    engine = loadEngine();
    if (ProcessCounters.HAS_MANAGEMENT && engine.isPresent()) {
      LightCompilation.apply(host);
    }
    BridgeInstaller.define(host.internals());
    snapshots = new Snapshots(host);
    census = new Census(host);
    censusService = new CensusService(census, host);
    gc = GcFacts.empty(host.clock().nanos(), settings.get(Setting.WINDOW_NANOS));

    SampleCounts counts = new SampleCounts();
    OtelSettings otel = new OtelSettings(environment);
    Identity identity = new Identity(environment);
    contexts =
        new Contexts(
            host,
            engine.isPresent()
                ? engine.get().lastSampleOfThread()
                : () -> ByteBuffer.allocate(Long.BYTES),
            identity::adopt);
    probes = new Probes(contexts::of);
    GcMetrics gcMetrics = new GcMetrics(gc, host);
    output =
        new Output(
            settings,
            otel,
            identity,
            counts,
            ProcessCounters.HAS_MANAGEMENT ? gcMetrics::asNotes : Map::of);
    ownMetrics.add(new HealthMetrics(host, counts, samplerStatus, output.channels()));
    if (ProcessCounters.HAS_MANAGEMENT) {
      ownMetrics.addAll(List.of(gcMetrics, new ApiMetrics(virtualThreads, snapshots)));
      standardMetrics.add(new JvmMetrics(host, gc.pauses()));
    } else {
      Log.say(
          "no GC or JVM metrics, and no heap profiles: this Java runtime lacks the module"
              + " jdk.management; add it with --add-modules");
    }
    metrics = new Metrics(output.metricChannel(), identity, otel.metricInterval());
    window = new Window(host.clock(), counts, contexts.history());
    BridgeInstaller.publish(
        host.internals(),
        Map.of(
            "stacks/1",
            snapshots,
            "probes/1",
            probes,
            "census/1",
            censusService,
            "labels/1",
            contexts.labels()));
  }

  private Optional<Engine> loadEngine() {
    try {
      return Optional.of(Engine.load(host));
    } catch (Engine.Unavailable e) {
      Log.say("no stack sampling: " + e.getMessage());
      return Optional.empty();
    }
  }

  /** Returns the sources, in the order in which they must add to a window. */
  List<Source> open(Settings settings, boolean sampling) throws IOException {
    if (monitor != null) {
      monitor.close(); // In a full heap it may not have been stopped, and its log would grow.
    }
    output.configure(settings);
    metrics.select(
        settings.get(Setting.JVM_METRICS).orElse(!host.neighbours().includeOtelAgent())
            ? Stream.concat(ownMetrics.stream(), standardMetrics.stream()).toList()
            : ownMetrics);
    List<Source> sources = new ArrayList<>();
    if (ProcessCounters.HAS_MANAGEMENT && (output.takesGcFigures() || settings.profiles("heap"))) {
      // Without the engine, the user has been told already of a folder that cannot be written.
      monitor = new GcMonitor(host, settings, gc, engine.isPresent() ? Log::once : warning -> {});
      sources.add(monitor);
    }
    if (sampling) {
      sources.addAll(openSampling(settings));
    }
    sources.add(contexts);
    if (settings.get(Setting.SPAN_LINKS)) {
      contexts.followSpans();
    }
    return sources;
  }

  private List<Source> openSampling(Settings settings) {
    List<Source> sources = new ArrayList<>();
    engine.ifPresent(
        loaded -> {
          HeapProfiles heap =
              settings.profiles("heap")
                      && ProcessCounters.HAS_MANAGEMENT
                      && HeapProfiles.suitThisCollector()
                  ? new HeapProfiles(gc, host.clock(), settings.get(Setting.WINDOW_NANOS))
                  : null;
          SampledThreads threads =
              settings.profiles("threads") && !Census.STOPS_ONE_THREAD_AT_A_TIME
                  ? new SampledThreads(host.clock())
                  : null;
          Stream.of(
                  new Sampler(loaded, settings, host, samplerStatus, new Watchers(heap, threads)),
                  heap,
                  threads)
              .filter(Objects::nonNull)
              .forEach(sources::add);
        });
    if (Census.STOPS_ONE_THREAD_AT_A_TIME
        && (settings.profiles("threads") || settings.profiles("wall"))) {
      sources.add(new CensusProfiles(census, host, settings, virtualThreads, contexts::of));
    }
    probes.open(settings.get(Setting.STACK_DEPTH));
    censusService.enableFastPath(settings.get(Setting.FAST_SNAPSHOTS));
    snapshots.enable(settings.get(Setting.FAST_SNAPSHOTS));
    sources.addAll(List.of(probes, snapshots));
    return sources;
  }

  boolean mayExport() {
    return !contexts.isIdentityPending();
  }
}
