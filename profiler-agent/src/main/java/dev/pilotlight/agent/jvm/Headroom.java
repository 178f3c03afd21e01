package dev.pilotlight.agent.jvm;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pilotlight.exporter.log.Log;
import java.nio.file.Path;
import java.util.Optional;

/** How far our container is from its memory limit. Owned by the window thread. */
public final class Headroom {
  /** What starting takes: the engine, its first storage, and our classes. */
  private static final long TO_START_BYTES = 64 << 20;

  /** The engine's storage grows by 8 MB at a time, and the recording may be in memory too. */
  private static final long TO_CONTINUE_BYTES = 24 << 20;

  private static final long TO_RESUME_BYTES = 48 << 20;
  private static final long NO_LIMIT = 1L << 60;

  /** Each so many bytes to spare put off the next reading by a second. */
  private static final long BYTES_PER_SECOND_OF_REST = 128 << 20;

  private static final long MAX_REST_SECONDS = 9;

  private final Optional<Cgroup> cgroup;
  private long neededBytes = TO_START_BYTES;
  private long nextReadingNanos = System.nanoTime();
  private boolean wasShort;
  private long changes;

  /** {@code root} is the root of the file system. */
  public Headroom(Path root) {
    cgroup = Cgroup.find(root, "memory", "memory.limit_in_bytes", "memory.max");
  }

  /** Says so on stderr when the answer changes. */
  public boolean isShort() {
    if (cgroup.isEmpty() || System.nanoTime() - nextReadingNanos < 0) {
      return false;
    }
    long freeBytes = freeBytes(cgroup.get());
    nextReadingNanos =
        System.nanoTime()
            + SECONDS.toNanos(Math.min(MAX_REST_SECONDS, freeBytes / BYTES_PER_SECOND_OF_REST));
    boolean isShort = freeBytes < neededBytes;
    // An odd number, so that a cgroup that flaps for ever is last heard of as paused.
    if (isShort != wasShort && ++changes <= 99) {
      Log.say(
          isShort
              ? "sampling is paused: the container has less than "
                  + (neededBytes >> 20)
                  + " MiB of memory to spare; raise its limit"
              : "sampling resumes: the container has memory to spare");
    }
    wasShort = isShort;
    neededBytes = !isShort ? TO_CONTINUE_BYTES : Math.max(neededBytes, TO_RESUME_BYTES);
    return isShort;
  }

  private long freeBytes(Cgroup group) {
    long limit = Cgroup.number(group.limit(), NO_LIMIT);
    if (limit >= NO_LIMIT) {
      return NO_LIMIT;
    }
    long free =
        limit
            - Cgroup.number(
                group.text(group.unified() ? "memory.current" : "memory.usage_in_bytes"), 0);
    if (free < neededBytes) {
      // The page cache fills any limit, and the kernel takes it back before it kills.
      String prefix = group.unified() ? "" : "total_";
      for (String line : group.text("memory.stat").split("\n", 0)) {
        if (line.startsWith(prefix + "active_file ")
            || line.startsWith(prefix + "inactive_file ")) {
          free += Cgroup.number(line.substring(line.indexOf(' ') + 1), 0);
        }
      }
    }
    return free;
  }
}
