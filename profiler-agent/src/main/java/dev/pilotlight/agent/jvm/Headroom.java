package dev.pilotlight.agent.jvm;

import dev.pilotlight.exporter.log.Log;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far our container is from its memory limit, by cgroup v1 or v2. Owned by the window thread.
 */
public final class Headroom {
  /** What starting takes: the engine, its first storage, and our classes. */
  private static final long TO_START_BYTES = 64 << 20;

  /** The engine's storage grows by 8 MB at a time, and the recording may be in memory too. */
  private static final long TO_CONTINUE_BYTES = 24 << 20;

  private static final long TO_RESUME_BYTES = 48 << 20;
  private static final long NO_LIMIT = 1L << 60;

  /** The names of a version's files, and the prefix of the totals in its statistics. */
  private record Version(
      String mount, String controller, String limit, String usage, String totals) {}

  private static final List<Version> VERSIONS =
      List.of(
          new Version(
              "memory", "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
          new Version("", "", "memory.max", "memory.current", ""));

  private Optional<Map.Entry<Version, Path>> cgroup = Optional.empty();
  private long neededBytes = TO_START_BYTES;
  private boolean wasShort;
  private long changes;

  /** {@code root} is the root of the file system. */
  public Headroom(Path root) {
    List<String[]> memberships =
        read(root.resolve("proc/self/cgroup"))
            .lines()
            .map(line -> line.split(":", 3))
            .filter(cells -> cells.length == 3)
            .toList();
    for (Version version : VERSIONS) {
      Path mount = root.resolve("sys/fs/cgroup").resolve(version.mount());
      // A container often has its own cgroup mounted at the top, whatever its path is on the host.
      Stream<File> folders =
          memberships.stream()
              .filter(cells -> cells[1].equals(version.controller()))
              .flatMap(cells -> Stream.of(new File(mount + cells[2]), mount.toFile()));
      cgroup =
          cgroup.or(
              () ->
                  folders
                      .filter(folder -> new File(folder, version.limit()).exists())
                      .findFirst()
                      .map(folder -> Map.entry(version, folder.toPath())));
    }
  }

  /** Says so on stderr when the answer changes. */
  public boolean isShort() {
    boolean isShort =
        cgroup
            .map(found -> freeBytes(found.getKey(), found.getValue()) < neededBytes)
            .orElse(false);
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

  private long freeBytes(Version version, Path folder) {
    long limit = number(read(folder.resolve(version.limit())), NO_LIMIT);
    long free =
        limit >= NO_LIMIT ? NO_LIMIT : limit - number(read(folder.resolve(version.usage())), 0);
    if (free < neededBytes) {
      // The page cache fills any limit, and the kernel takes it back before it kills.
      for (String line : read(folder.resolve("memory.stat")).split("\n", 0)) {
        String[] cells = line.split(" ", 2);
        free +=
            cells.length == 2 && cells[0].matches(version.totals() + "(in)?active_file")
                ? number(cells[1], 0)
                : 0;
      }
    }
    return free;
  }

  private static long number(String text, long otherwise) {
    return text.strip().matches("\\d{1,18}") ? Long.parseLong(text.strip()) : otherwise;
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException noSuchCgroup) {
      return "";
    }
  }
}
