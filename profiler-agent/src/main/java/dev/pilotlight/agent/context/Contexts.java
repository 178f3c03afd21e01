package dev.pilotlight.agent.context;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.agent.aggregate.ContextHistory;
import dev.pilotlight.agent.aggregate.SampleContext;
import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.bridge.Bridge;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows spans and labels, and tells the other stages what a thread was working on. */
public final class Contexts implements Source {
  private static final long MAX_WAIT_FOR_IDENTITY_NANOS = SECONDS.toNanos(30);
  private static final int TICKS_BEFORE_SECOND_LOOK = 4;

  private final Host host;
  private final Consumer<Map<String, String>> adoptIdentity;
  private final Timelines timelines = new Timelines();
  private final Activities activities;
  private final HookInstaller hooks;
  private final TracerIdentity tracer = new TracerIdentity();
  private final boolean otelAgentPresent;
  private final long startNanos = System.nanoTime();
  private volatile boolean labelsUsed;

  // Owned by the window thread.
  private boolean tracing;
  private boolean followingMounts;
  private int ticks;
  private long tickNanos = startNanos;

  /**
   * Prepares the bridge's hooks.
   *
   * @param lastSampleOfThread gives the word in which the engine stamps the calling thread's
   *     samples
   */
  public Contexts(
      Host host,
      Supplier<ByteBuffer> lastSampleOfThread,
      Consumer<Map<String, String>> adoptIdentity)
      throws ClassNotFoundException {
    this.host = host;
    this.otelAgentPresent = host.neighbours().includeOtelAgent();
    this.adoptIdentity = adoptIdentity;
    this.activities = new Activities(timelines, lastSampleOfThread);
    this.hooks = new HookInstaller(host.internals().instrumentation());
    host.internals().open("java.lang.ThreadLocal");
    connectBridge();
  }

  private void connectBridge() {
    Bridge.onActivated = activities::activate;
    Bridge.onMounted = activities::mount;
    Bridge.onProviderBuilt = tracer::offer;
    Bridge.onSpanStarted =
        (span, parent) -> {
          tracer.offer(span);
          SdkSpans.onStarted(span, parent);
        };
  }

  /** Once started, it goes on for the life of the JVM. */
  public void followSpans() {
    if (!tracing) {
      tracing = true;
      hooks.hookSpans();
    }
  }

  /** The API's {@code labels} service. */
  public BiFunction<String, String, Runnable> labels() {
    return (key, value) -> {
      if (!labelsUsed) {
        labelsUsed = true;
      }
      return activities.label(key, value);
    };
  }

  public ContextHistory history() {
    return timelines;
  }

  /** What the calling thread, or any virtual thread, is working on now. */
  public @Nullable SampleContext of(Thread thread) {
    return labelsUsed || hooks.hasSeenTracing() ? activities.of(thread) : null;
  }

  /**
   * The OpenTelemetry agent takes seconds to start, and nothing should go out under another name.
   */
  public boolean isIdentityPending() {
    return otelAgentPresent
        && !tracer.isKnown()
        && host.clock().nanos() - startNanos < MAX_WAIT_FOR_IDENTITY_NANOS;
  }

  @Override
  public void tick(Window window) throws IOException {
    tickNanos = host.clock().nanos();
    timelines.tidy(window.counts());
    if (tracing && ++ticks == TICKS_BEFORE_SECOND_LOOK) {
      hooks.hookLoadedClasses();
    }
    try {
      tracer.poll(otelAgentPresent).ifPresent(adoptIdentity);
      if (!followingMounts && Host.HAS_VIRTUAL_THREADS && (labelsUsed || hooks.hasSeenTracing())) {
        followingMounts = true;
        Mounts.isVirtual(Thread.currentThread()); // Fails here, if it must, and not on a carrier.
        hooks.hookVirtualThreads();
      }
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  /** The last tick came before the sampler read this window. */
  @Override
  public void collect(Window window) throws IOException {
    timelines.forgetBefore(tickNanos);
    tick(window);
  }
}
