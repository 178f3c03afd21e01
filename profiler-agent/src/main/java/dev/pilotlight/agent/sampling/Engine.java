package dev.pilotlight.agent.sampling;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.agent.jvm.Internals;
import dev.pilotlight.agent.jvm.WorkFiles;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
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
  private static final String LIBRARY = "libasyncProfiler.so";

  /** The JVM's threads keep their draws from one recording to the next. */
  final PendingDraws draws = new PendingDraws();

  private final AsyncProfiler profiler;

  private Engine(AsyncProfiler profiler) {
    this.profiler = profiler;
  }

  public static Engine load(WorkFiles files, Internals internals) throws Unavailable {
    String vm = System.getProperty("java.vm.name", "");
    if (!vm.contains("OpenJDK") && !vm.contains("HotSpot")) {
      throw new Unavailable("'" + vm + "' is not HotSpot; run on an OpenJDK build");
    }
    if (Runtime.version().feature() > NEWEST_KNOWN_JDK) {
      throw new Unavailable("this JDK is newer than " + NEWEST_KNOWN_JDK + "; upgrade Pilotlight");
    }
    try {
      refuseSecondEngine();
    } catch (IOException e) {
      // Without /proc there is no telling.
    }
    try (InputStream resource =
        Engine.class.getResourceAsStream("/" + platform() + "/" + LIBRARY)) {
      if (resource == null) {
        throw new Unavailable(
            "there is no engine for " + platform() + "; run on Linux or macOS, on x86-64 or arm64");
      }
      byte[] library = resource.readAllBytes();
      internals.enableNativeAccess("one.profiler");
      return new Engine(files.use(LIBRARY, file -> link(Files.write(file, library))));
    } catch (IOException | ReflectiveOperationException e) {
      throw new Unavailable(
          "cannot load the native library ("
              + e.getMessage()
              + "); set work.dir to a folder that is writable, has room, and is not mounted"
              + " noexec");
    }
  }

  /** A second copy in one JVM overwrites the first one's hooks and signal handlers. */
  private static void refuseSecondEngine() throws IOException, Unavailable {
    for (String mapping :
        Files.readAllLines(
            Path.of("/proc/self/maps"), java.nio.charset.StandardCharsets.ISO_8859_1)) {
      if (mapping.contains("asyncProfiler") || mapping.contains("libjavaProfiler")) {
        throw new Unavailable(
            "another profiler's engine is in this JVM ("
                + mapping.substring(mapping.lastIndexOf('/') + 1)
                + "); remove one of the two");
      }
    }
  }

  private static AsyncProfiler link(Path library) throws IOException {
    try {
      return AsyncProfiler.getInstance(library.toString());
    } catch (UnsatisfiedLinkError e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static String platform() {
    String system = System.getProperty("os.name");
    String processor =
        System.getProperty("os.arch").replace("amd64", "x64").replace("aarch64", "arm64");
    return system.startsWith("Mac") ? "macos" : system.toLowerCase(Locale.ROOT) + "-" + processor;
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
