package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.jvm.Internals;
import dev.pilotlight.agent.jvm.WorkFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32;
import one.profiler.AsyncProfiler;

/** Finds, checks and loads the engine's native library. */
final class NativeLibrary {
  /** Loading a damaged library can crash the JVM, and a jar's own checksums are not verified. */
  static final Map<String, Long> CRC_BY_PLATFORM =
      Map.of("linux-x64", 0x40ce2ae5L, "linux-arm64", 0x2a12295dL, "macos", 0x4637c8faL);

  private static final String NAME = "libasyncProfiler.so";

  private NativeLibrary() {}

  static AsyncProfiler load(WorkFiles files, Internals internals) throws Engine.Unavailable {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String platform =
        system.startsWith("mac")
            ? "macos"
            : system
                + "-"
                + System.getProperty("os.arch").replace("amd64", "x64").replace("aarch64", "arm64");
    Long expectedCrc = CRC_BY_PLATFORM.get(platform);
    if (expectedCrc == null) {
      throw new Engine.Unavailable(
          "there is no engine for " + platform + "; run on Linux or macOS, on x86-64 or arm64");
    }
    try {
      internals.enableNativeAccess("one.profiler");
      // An init container puts it here, for pods that have nowhere to unpack it.
      Path beside =
          Path.of(NativeLibrary.class.getProtectionDomain().getCodeSource().getLocation().toURI())
              .resolveSibling("pilotlight-" + platform + "-" + NAME);
      if (Files.isReadable(beside) && crc(Files.readAllBytes(beside)) == expectedCrc) {
        return link(beside);
      }
      byte[] library = bundled(platform);
      if (crc(library) != expectedCrc) {
        throw new Engine.Unavailable(
            "the native library in the agent's jar is damaged; copy the jar again");
      }
      return files.use(NAME, file -> link(Files.write(file, library)));
    } catch (IOException | ReflectiveOperationException | URISyntaxException e) {
      throw new Engine.Unavailable(
          "cannot load the native library ("
              + e.getMessage()
              + "); set work.dir to a folder that is writable, has room, and is not mounted"
              + " noexec");
    }
  }

  static byte[] bundled(String platform) {
    try (InputStream in = NativeLibrary.class.getResourceAsStream("/" + platform + "/" + NAME)) {
      return in == null ? new byte[0] : in.readAllBytes();
    } catch (IOException damagedJar) {
      return new byte[0];
    }
  }

  static long crc(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return crc.getValue();
  }

  private static AsyncProfiler link(Path library) throws IOException {
    try {
      return AsyncProfiler.getInstance(library.toString());
    } catch (UnsatisfiedLinkError e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
