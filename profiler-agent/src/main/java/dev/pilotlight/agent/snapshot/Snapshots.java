package dev.pilotlight.agent.snapshot;

import dev.pilotlight.agent.aggregate.Source;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.hotspot.Fingerprints;
import dev.pilotlight.agent.hotspot.SelfCheck;
import dev.pilotlight.agent.jvm.Host;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The API's {@code stacks} service. It costs nothing until it is first used. Thread-safe. */
public final class Snapshots implements IntFunction<@Nullable Object>, Source {
  public final LongAdder hits = new LongAdder();
  public final LongAdder misses = new LongAdder();

  private final Host host;
  private volatile boolean used;
  private volatile @Nullable StackCache active;

  // Owned by the window thread.
  private @Nullable StackCache created;
  private boolean enabled;

  public Snapshots(Host host) {
    this.host = host;
  }

  public void enable(boolean fastPath) {
    enabled = fastPath;
  }

  /** See {@code StackSnapshot.take} for the meaning of the answer. */
  @Override
  public @Nullable Object apply(int frames) {
    StackCache cache = active;
    Object answer = null;
    if (cache == null) {
      if (!used) {
        used = true;
      }
    } else if (cache.isWorthTrying()) {
      try {
        // One more for this method's own frame.
        answer = cache.lookUp(Fingerprints.ofCaller(Math.min(frames, 1 << 20) + 1), frames);
      } catch (Throwable outOfStackOrMemory) {
        return null;
      }
    }
    (answer instanceof StackTraceElement[] ? hits : misses).increment();
    return answer;
  }

  @Override
  public void tick(Window window) {
    if (used && enabled && created == null && SelfCheck.hasPassed(host)) {
      created = new StackCache();
      host.threads().repeat("snapshots", created);
    }
    active = enabled ? created : null;
  }

  @Override
  public void collect(Window window) {}

  @Override
  public void stop(Window window) {
    active = null;
  }
}
