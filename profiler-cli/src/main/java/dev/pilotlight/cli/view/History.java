package dev.pilotlight.cli.view;

import dev.pilotlight.cli.data.Figures;
import dev.pilotlight.cli.data.Series;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The recent profiles and figures. Past a share of the heap, those that came first go. Thread-safe.
 */
public final class History {
  /** A frame is a reference of four bytes. */
  private static final long MAX_FRAMES =
      Math.min(100_000_000, Runtime.getRuntime().maxMemory() / 16);

  private static final int MAX_FIGURES = 20_000;

  private final Deque<Series> series = new ArrayDeque<>();
  private final Deque<Figures> figures = new ArrayDeque<>();
  private long frames;
  private boolean saidFull;

  /** A file's comments hold the figures. */
  public void addFile(List<Series> ofFile) {
    List<String> types = ofFile.stream().map(Series::type).toList();
    addSeries(ofFile.stream().filter(each -> !Series.isRedundant(each.type(), types)).toList());
    Series first = ofFile.get(0);
    if (first.attributes().containsKey("pilotlight.gc.allocated")) {
      addFigures(
          List.of(
              new Figures(
                  first.attributes(),
                  first.startMillis() + first.durationMillis(),
                  first.attributes())));
    }
  }

  synchronized void addSeries(List<Series> more) {
    for (Series each : more) {
      series.addLast(each);
      frames += cost(each);
    }
    while (frames > MAX_FRAMES && series.size() > 1) {
      frames -= cost(series.removeFirst());
      if (!saidFull) {
        saidFull = true;
        System.err.println(
            "pilotlight: the history is full, so the earliest profiles are being forgotten; java"
                + " -Xmx gives it more room");
      }
    }
  }

  synchronized void addFigures(List<Figures> more) {
    figures.addAll(more);
    while (figures.size() > MAX_FIGURES) {
      figures.removeFirst();
    }
  }

  synchronized List<Series> series() {
    return List.copyOf(series);
  }

  synchronized List<Figures> figures() {
    return List.copyOf(figures);
  }

  private static long cost(Series each) {
    return 200 + each.rows().stream().mapToLong(row -> row.stack().size() + 30L).sum();
  }
}
