package dev.pilotlight.agent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The folder of one controller of our control group, by version 1 or 2.
 *
 * @param unified whether it is version 2
 */
record Cgroup(File folder, String limitFile, boolean unified) {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

  /** Finds the folder that has the limit's file. {@code root} is the file system's. */
  static Optional<Cgroup> find(Path root, String controller, String fileInV1, String fileInV2) {
    File mounts = root.resolve("sys/fs/cgroup").toFile();
    Optional<Cgroup> found = Optional.empty();
    for (String membership : read(root.resolve("proc/self/cgroup").toFile()).split("\n", 0)) {
      String[] cells = membership.split(":", 3);
      if (cells.length < 3) {
        continue;
      }
      boolean unified = cells[1].isEmpty();
      if (unified ? found.isEmpty() : List.of(cells[1].split(",", 0)).contains(controller)) {
        File mount = unified ? mounts : new File(mounts, controller);
        // A container often has its own group mounted at the top, whatever its path on the host.
        for (File folder : List.of(mount, new File(mount + cells[2]))) {
          String limitFile = unified ? fileInV2 : fileInV1;
          if (new File(folder, limitFile).exists()) {
            found = Optional.of(new Cgroup(folder, limitFile, unified));
          }
        }
      }
    }
    return found;
  }

  String limit() {
    return text(limitFile);
  }

  /** Empty if there is no such file. */
  String text(String name) {
    return read(new File(folder, name));
  }

  /** {@code otherwise} stands for all that is no number, such as {@code max} and {@code -1}. */
  static long number(String text, long otherwise) {
    return NUMBER.matcher(text).matches() ? Long.parseLong(text) : otherwise;
  }

  private static String read(File file) {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readNBytes(8_192), UTF_8).strip();
    } catch (IOException noSuchGroup) {
      return "";
    }
  }
}
