package dev.pilotlight.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.cli.data.Figures;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MemoryViewTest {
  @Test
  void aSteadyRateIsSteadyOverUnevenWindows() {
    History history = new History();
    history.addFigures(List.of(steady(1_020), steady(2_020), steady(2_023), steady(2_950)));

    assertThat(MemoryView.of(history, new Query(Map.of())))
        .containsEntry("allocated", Arrays.asList(null, 5_000.0, 5_000.0));
  }

  private static Figures steady(long millis) {
    return new Figures(
        Map.of(),
        millis,
        Map.of("pilotlight.gc.allocated", "" + 5 * millis, "pilotlight.gc.pause.time", "0"));
  }
}
