package dev.pilotlight.exporter.files;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.exporter.contract.RandomProfiles;
import dev.pilotlight.exporter.model.Profile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PprofDirectoryTest {
  @TempDir Path folder;

  @Test
  void staysUnderItsCapByDeletingOnlyItsOwnOldestFiles() throws IOException {
    Path foreign = Files.write(folder.resolve("cpu-mine.pb.gz"), new byte[50_000]);
    PprofDirectory directory = new PprofDirectory(folder, 20_000);
    for (int second = 0; second < 60; second++) {
      Profile random = RandomProfiles.of(second, 100, 20);
      directory.write(
          new Profile(random.kind(), SECONDS.toNanos(second), 1, 1, random.samples()), Map.of());
      assertThat(Stream.of(folder.toFile().listFiles()).mapToLong(File::length).sum())
          .isLessThanOrEqualTo(50_000 + 20_000);
    }
    assertThat(foreign).exists();
    assertThat(folder.toFile().list())
        .anyMatch(name -> name.contains("-19700101T000059.000Z-"))
        .noneMatch(name -> name.contains("T000000.000Z") || name.endsWith(".tmp"));
  }

  @Test
  void neverOverwritesAnotherProcessesFile() throws IOException {
    Profile profile = RandomProfiles.of(1, 5, 5);
    new PprofDirectory(folder, 1 << 20).write(profile, Map.of());
    new PprofDirectory(folder, 1 << 20).write(profile, Map.of());
    assertThat(folder.toFile().list()).hasSize(2);
  }
}
