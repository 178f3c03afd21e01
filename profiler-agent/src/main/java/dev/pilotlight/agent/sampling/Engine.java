package dev.pilotlight.agent.sampling;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.agent.jvm.Host;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import one.profiler.AsyncProfiler;

/** async-profiler's native library, which a JVM loads once and keeps. */
public final class Engine {
  /** Why this JVM cannot be sampled, and the cure. */
  public static final class Unavailable extends Exception {
    private static final long serialVersionUID = 1;

    Unavailable(String causeAndCure) {
      super(causeAndCure);
    }
  }

  static final boolean LINUX = System.getProperty("os.name").equals("Linux");

  private static final int NEWEST_KNOWN_JDK = 27;

  /** The JVM's threads keep their draws from one recording to the next. */
  final PendingDraws draws = new PendingDraws();

  private final AsyncProfiler profiler;

  private Engine(AsyncProfiler profiler) {
    this.profiler = profiler;
  }

  public static Engine load(Host host) throws Unavailable {
    String vm = System.getProperty("java.vm.name", "");
    if (!vm.contains("OpenJDK") && !vm.contains("HotSpot")) {
      throw new Unavailable("'" + vm + "' is not HotSpot; run on an OpenJDK build");
    }
    if (Integer.getInteger("java.specification.version", 0) > NEWEST_KNOWN_JDK) {
      throw new Unavailable("this JDK is newer than " + NEWEST_KNOWN_JDK + "; upgrade Pilotlight");
    }
    Optional<String> rivalry = rivalry(host);
    if (rivalry.isPresent()) {
      throw new Unavailable(rivalry.get());
    }
    return new Engine(NativeLibrary.load(host.files(), host.internals()));
  }

  /** Why we must step aside, if we must. */
  static Optional<String> rivalry(Host host) {
    return host.neighbours()
        .otherProfiler()
        .map(
            name ->
                "another profiler is in this JVM ("
                    + name
                    + "), and only one can sample; remove one of the two");
  }

  /** Gives any thread the word in which the engine stamps that thread's latest sample. */
  public Supplier<ByteBuffer> lastSampleOfThread() throws ReflectiveOperationException {
    Method buffer = one.profiler.Recording.class.getDeclaredMethod("getThreadLocalBuffer");
    buffer.setAccessible(true);
    return () -> {
      try {
        return (ByteBuffer) requireNonNull(buffer.invoke(null));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    };
  }

  String execute(String command) throws IOException {
    try {
      // Every command resets the engine's log to stdout, unless it says otherwise.
      return profiler.execute(command + ",loglevel=none");
    } catch (IllegalStateException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  boolean isRunning() throws IOException {
    return execute("status").contains("running");
  }

  void stopIfRunning() throws IOException {
    if (isRunning()) {
      execute("stop");
    }
  }

  /** The engine's own counters, which restart from zero with each recording. */
  Map<String, Long> counters() throws IOException {
    Map<String, Long> counters = new HashMap<>();
    for (String line : execute("metrics").split("\n", 0)) {
      int space = line.indexOf(' ');
      counters.put(line.substring(0, space), Long.valueOf(line.substring(space + 1)));
    }
    return counters;
  }
}
