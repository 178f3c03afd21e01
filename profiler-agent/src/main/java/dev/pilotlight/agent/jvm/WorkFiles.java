package dev.pilotlight.agent.jvm;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Files that native code must open by name. Each loses its name as soon as it is open, so that
 * nobody else can read it, a killed process leaves nothing behind, and a cleaner of temporary
 * folders does no harm. Thread-safe.
 */
public final class WorkFiles {
  private static final Pattern OUR_FILE = Pattern.compile("pilotlight-[0-9a-f]{16}-[\\w.]+");
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(1);

  /** What is done with a file while it has a name. */
  public interface Opener<T> {
    T open(Path file) throws IOException;
  }

  private static final Path MEMORY = Path.of("/dev/shm");

  private final List<Path> places;

  public WorkFiles(Optional<Path> chosen) {
    this(
        chosen
            .map(List::of)
            .orElseGet(
                () ->
                    Stream.of(
                            Path.of(System.getProperty("java.io.tmpdir")),
                            MEMORY,
                            Path.of("/var/tmp"))
                        .filter(Files::isDirectory)
                        .toList()));
  }

  private WorkFiles(List<Path> places) {
    this.places = places;
  }

  /** The same places, with the one that is no disk first. */
  public WorkFiles preferringMemory() {
    return new WorkFiles(
        places.stream().sorted(Comparator.comparing(place -> !place.equals(MEMORY))).toList());
  }

  /**
   * Makes an empty private file in the first place where {@code opener} succeeds with it.
   *
   * @throws IOException with each place's failure
   */
  public <T> T use(String suffix, Opener<T> opener) throws IOException {
    StringJoiner failures = new StringJoiner("; ").setEmptyValue("there is no temporary folder");
    for (Path place : places) {
      Path file =
          place
              .toAbsolutePath()
              .resolve(
                  "pilotlight-"
                      + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
                      + "-"
                      + suffix);
      try {
        if (file.toString().matches(".*[,%\"].*")) {
          throw new IOException("a comma, quote or percent sign in the path");
        }
        Files.createDirectories(place.toAbsolutePath().toFile().getCanonicalFile().toPath());
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        return opener.open(file);
      } catch (IOException e) {
        // Without the random name, so that the same failure reads the same each time.
        failures.add(
            place
                + ": "
                + e.toString()
                    .replace(file + ": ", "")
                    .replace(file.toString(), "")
                    .replaceFirst("^[\\w.]+\\.(IOException: )?", ""));
      } finally {
        file.toFile().delete();
      }
    }
    throw new IOException(failures.toString());
  }

  /** Deletes what a process left when it was killed in the instant that a file had a name. */
  public void deleteAbandoned() {
    long limitMillis = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
    for (Path place : places) {
      File[] ours = place.toFile().listFiles((folder, name) -> OUR_FILE.matcher(name).matches());
      for (File file : ours == null ? new File[0] : ours) {
        if (file.lastModified() < limitMillis) {
          file.delete();
        }
      }
    }
  }
}
