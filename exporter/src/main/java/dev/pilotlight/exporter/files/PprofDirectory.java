package dev.pilotlight.exporter.files;

import dev.pilotlight.exporter.encoding.Gzip;
import dev.pilotlight.exporter.encoding.PprofEncoder;
import dev.pilotlight.exporter.model.Profile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A folder of pprof files, capped in size, that several JVMs may share. Owned by one thread. */
public final class PprofDirectory {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Only what matches is ever deleted. The suffix marks a file that was never finished. */
  private static final Pattern OUR_FILE =
      Pattern.compile("\\w+-(\\d{8}T\\d{6}\\.\\d{3}Z)-\\d+\\.pb\\.gz(\\.\\d+\\.tmp)?");

  private final Path directory;
  private final long maxBytes;
  private long bytesUntilTrim;

  public PprofDirectory(Path directory, long maxBytes) {
    this.directory = directory;
    this.maxBytes = maxBytes;
  }

  /** Writes one file, which only its owner can read, and which appears whole or not at all. */
  public void write(Profile profile, Map<String, String> resource) throws IOException {
    byte[] content = Gzip.compress(PprofEncoder.encode(profile, resource));
    Files.createDirectories(directory);
    bytesUntilTrim -= content.length;
    if (bytesUntilTrim < 0) {
      // Listing a big folder is slow, so make room for many files at a time.
      bytesUntilTrim = maxBytes / 20;
      trimTo(maxBytes - bytesUntilTrim - content.length);
    }
    Path file = freeName(profile);
    Path unfinished = Files.createTempFile(directory, file.getFileName() + ".", ".tmp");
    try {
      Files.write(unfinished, content);
      Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(unfinished);
    }
  }

  /** Containers that share a volume have the same process ids. */
  private Path freeName(Profile profile) {
    for (Instant time = Instant.ofEpochSecond(0, profile.startEpochNanos());
        ;
        time = time.plusMillis(1)) {
      Path file =
          directory.resolve(
              profile.kind().name()
                  + "-"
                  + TIME.format(time)
                  + "-"
                  + ProcessHandle.current().pid()
                  + ".pb.gz");
      if (!Files.exists(file)) {
        return file;
      }
    }
  }

  private void trimTo(long keptBytes) throws IOException {
    NavigableMap<String, Path> byAge = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        Matcher name = OUR_FILE.matcher(file.getFileName().toString());
        if (name.matches()) {
          byAge.put(name.group(1) + name.group(), file);
        }
      }
    }
    long bytes = 0;
    for (Path file : byAge.descendingMap().values()) {
      bytes += file.toFile().length();
      if (bytes > keptBytes) {
        Files.deleteIfExists(file);
      }
    }
  }
}
