package dev.pilotlight.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.cli.data.Figures;
import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Row;
import dev.pilotlight.cli.data.Series;
import dev.pilotlight.cli.report.MemoryFindings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MemoryViewTest {
  @Test
  void aSteadyRateIsSteadyOverUnevenWindows() {
    History history = new History();
    history.addFigures(List.of(steady(1_020), steady(2_020), steady(2_023), steady(2_950)));

    assertThat(MemoryView.of(history, new Query(Map.of())))
        .containsEntry("allocated", Arrays.asList(null, 5_000.0, 5_000.0));
  }

  @Test
  void aSmallSiteIsNotNamedForBytesThatHaveNoStack() {
    assertThat(findingsBeside(10)).contains("was promoted; most of it comes from A.leak.");
    assertThat(findingsBeside(900)).contains("was promoted.");
  }

  private static String findingsBeside(long unsampledBytes) {
    Merged promoted = new Merged("promoted_space", "bytes");
    List<Row> rows =
        List.of(
            new Row(List.of("A.leak"), Map.of(), 60),
            new Row(List.of("[unsampled]"), Map.of(), unsampledBytes));
    promoted.add(new Series("promoted_space", "bytes", 0, 1, Map.of(), rows), row -> true);
    Map<String, String> figures = new HashMap<>(steady(1_000).values());
    figures.put("pilotlight.gc.promoted", "1000");
    return String.join(" ", MemoryFindings.of(figures, type -> Optional.of(promoted)));
  }

  private static Figures steady(long millis) {
    return new Figures(
        Map.of(),
        millis,
        Map.of("pilotlight.gc.allocated", "" + 5 * millis, "pilotlight.gc.pause.time", "0"));
  }
}
