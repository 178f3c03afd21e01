package dev.pilotlight.cli.report;

import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Series;
import dev.pilotlight.cli.read.ProfileFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Files, merged by type. Thread-safe while they are being added. */
public final class Totals {
  private final Map<String, Merged> byType = new TreeMap<>();
  private Series latest = new Series("", "", Long.MIN_VALUE, 0, Map.of(), List.of());

  private Totals() {}

  /** Reads them on all cores, and keeps only the merged stacks. */
  public static Totals of(List<Path> filesAndFolders, Predicate<String> wantedType)
      throws IOException {
    Totals totals = new Totals();
    try {
      ProfileFiles.find(filesAndFolders).parallelStream()
          .forEach(
              file -> {
                try {
                  ProfileFiles.read(file).stream()
                      .filter(series -> wantedType.test(series.type()))
                      .forEach(totals::add);
                } catch (BadInput e) {
                  throw new UncheckedIOException(e);
                }
              });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return totals;
  }

  private synchronized void add(Series series) {
    byType
        .computeIfAbsent(series.type(), type -> new Merged(type, series.unit()))
        .add(series, row -> true);
    latest = series.startMillis() > latest.startMillis() ? series : latest;
  }

  public synchronized Optional<Merged> get(String type) {
    return Optional.ofNullable(byType.get(type));
  }

  public synchronized List<String> types() {
    return byType.keySet().stream()
        .filter(type -> !Series.isRedundant(type, byType.keySet()))
        .sorted(Series.USUAL_FIRST)
        .toList();
  }

  public synchronized List<String> findings() {
    return MemoryFindings.of(latest.attributes(), this::get);
  }
}
