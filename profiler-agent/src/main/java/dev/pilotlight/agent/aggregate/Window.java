package dev.pilotlight.agent.aggregate;

import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Profile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The profiles under construction. Owned by the window thread, and used again for each window. */
public final class Window {
  /** A closed window, and the number of samples that were taken for it. */
  public record Closed(List<Profile> profiles, long samplesTaken) {}

  private final Clock clock;
  private final SampleCounts counts;
  private final ThreadPools threadPools;
  private final ContextHistory contexts;
  private final ContextLabels contextLabels;
  private IdentityHashMap<Kind, ProfileBuilder> builders = new IdentityHashMap<>();
  private long startNanos;
  private long samplesTaken;

  public Window(Clock clock, SampleCounts counts, ContextHistory contexts) {
    this.contexts = contexts;
    this.contextLabels = new ContextLabels(counts);
    this.clock = clock;
    this.counts = counts;
    this.threadPools = new ThreadPools(counts);
    this.startNanos = clock.nanos();
    threadPools.advanceTo(startNanos);
  }

  public ProfileBuilder profile(Kind kind) {
    ProfileBuilder builder = builders.get(kind);
    if (builder == null) {
      builder = new ProfileBuilder(kind, counts);
      builders.put(kind, builder);
    }
    return builder;
  }

  ContextHistory contexts() {
    return contexts;
  }

  public void add(
      Kind kind,
      CallStack stack,
      Labels pool,
      @Nullable SampleContext context,
      double count,
      double amount) {
    if (context == null) {
      profile(kind).add(stack, pool, null, count, amount);
    } else {
      profile(kind)
          .add(
              stack, contextLabels.addTo(pool, context, startNanos), context.link(), count, amount);
    }
  }

  public Labels labelsOfThread(String threadName) {
    return threadPools.labelsOf(threadName);
  }

  public Labels labelsOfPool(String pool) {
    return threadPools.labelsOfPool(pool);
  }

  public SampleCounts counts() {
    return counts;
  }

  /** Notes that so many of the samples counted as taken are now in this window. */
  public void countRecorded(long samples) {
    samplesTaken += samples;
  }

  /** Returns the profiles that have samples, and starts the next window where this one ends. */
  public Closed close(long endNanos) {
    Collection<ProfileBuilder> finished = builders.values();
    long start = startNanos;
    long samples = samplesTaken;
    builders = new IdentityHashMap<>();
    startNanos = endNanos;
    samplesTaken = 0;
    threadPools.advanceTo(endNanos);
    contextLabels.forget();

    long startEpochNanos = start + clock.epochOffsetNanos();
    List<Profile> profiles = new ArrayList<>();
    for (ProfileBuilder builder : finished) {
      Profile profile = builder.build(startEpochNanos, endNanos - start);
      if (!profile.samples().isEmpty()) {
        profiles.add(profile);
      }
    }
    return new Closed(profiles, samples);
  }
}
