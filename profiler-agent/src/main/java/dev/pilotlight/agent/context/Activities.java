package dev.pilotlight.agent.context;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.agent.jvm.Host;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The application threads' side: they say here what they are working on, and never wait. */
final class Activities {
  /** Scopes that are never closed must not grow without bound: the oldest go. */
  private static final int MAX_OPEN_LABELS = 32;

  private static final ThreadLocal<@Nullable ThreadState> STATES = new ThreadLocal<>();

  private final Timelines timelines;
  private final Supplier<ByteBuffer> lastSampleOfThread;

  Activities(Timelines timelines, Supplier<ByteBuffer> lastSampleOfThread) {
    this.timelines = timelines;
    this.lastSampleOfThread = lastSampleOfThread;
  }

  void activate(@Nullable Object otelContext) {
    beforeChange().otelContext.lazySet(otelContext);
  }

  /** Returns what closes the scope. */
  Runnable label(String key, String value) {
    Label label = new Label(key, value);
    ThreadState state = beforeChange();
    Label[] open = without(requireNonNull(state.labels.get()), label);
    Label[] more = Arrays.copyOfRange(open, open.length < MAX_OPEN_LABELS ? 0 : 1, open.length + 1);
    more[more.length - 1] = label;
    state.labels.lazySet(more);
    return () -> {
      if (beforeChange() == state) {
        state.labels.lazySet(without(requireNonNull(state.labels.get()), label));
      } else {
        label.abandoned = true;
      }
    };
  }

  /** Scopes may close in any order, and twice. */
  static Label[] without(Label[] open, @Nullable Label closed) {
    Label[] rest = new Label[open.length];
    int kept = 0;
    for (Label label : open) {
      if (label != closed && !label.abandoned) {
        rest[kept++] = label;
      }
    }
    return kept == 0 ? Label.NONE : kept == rest.length ? open : Arrays.copyOf(rest, kept);
  }

  private ThreadState beforeChange() {
    ThreadState state = STATES.get();
    if (state == null) {
      boolean virtual = Host.HAS_VIRTUAL_THREADS && Mounts.isVirtual(Thread.currentThread());
      state = new ThreadState(virtual ? null : timelines.newTrack(lastSampleOfThread.get()));
      STATES.set(state);
    }
    // A carrier has a track only once it reports its mounts.
    Track track = state.track != null ? state.track : Mounts.TRACK_OF_CARRIER.get();
    if (track != null) {
      track.beforeChange();
      track.run(state);
    }
    return state;
  }

  /** Runs on a carrier, just before and after it runs a virtual thread. */
  void mount(@Nullable Object virtualThread) {
    Track track = Mounts.TRACK_OF_CARRIER.get();
    if (track == null) {
      track = timelines.newTrack(lastSampleOfThread.get());
      Mounts.TRACK_OF_CARRIER.set(track);
    }
    track.run(virtualThread == null ? null : Mounts.stateOf((Thread) virtualThread, STATES));
  }

  @Nullable Activity of(Thread thread) {
    ThreadState state = Host.HAS_VIRTUAL_THREADS ? Mounts.stateOf(thread, STATES) : STATES.get();
    return state == null ? null : state.activity();
  }
}
