package dev.pilotlight.cli.read;

import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Series;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and reads pprof files. */
public final class ProfileFiles {
  private static final Pattern PPROF_NAME = Pattern.compile("(?i).*\\.(pb|pprof|prof)(\\.gz)?");

  private ProfileFiles() {}

  /** A folder stands for the files in it whose names look like pprof's. */
  public static List<Path> find(List<Path> filesAndFolders) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path path : filesAndFolders) {
      if (Files.isDirectory(path)) {
        try (Stream<Path> children = Files.list(path)) {
          children
              .filter(child -> PPROF_NAME.matcher(child.getFileName().toString()).matches())
              .sorted()
              .forEach(files::add);
        }
      } else {
        files.add(path);
      }
    }
    return files;
  }

  public static List<Series> read(Path file) throws BadInput {
    try (InputStream in = Files.newInputStream(file)) {
      return PprofReader.read(Payloads.read(in));
    } catch (NoSuchFileException e) {
      throw new BadInput("cannot read " + file + ": there is no such file");
    } catch (AccessDeniedException e) {
      throw new BadInput("cannot read " + file + ": permission denied");
    } catch (IOException e) {
      throw new BadInput("cannot read " + file + ": " + e.getMessage());
    } catch (OutOfMemoryError e) {
      throw new BadInput("cannot read " + file + ": out of memory; give java a larger -Xmx");
    }
  }
}
