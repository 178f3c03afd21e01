package dev.pilotlight.cli.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MergedTest {
  @Test
  void aRestartDoesNotDoubleTheHeap() {
    Merged merged = new Merged("inuse_space", "bytes");
    merged.add(heap("first run", 10_000, 90), row -> true);
    merged.add(heap("first run", 20_000, 100), row -> true);
    merged.add(heap("second run", 60_000, 110), row -> true);

    assertThat(merged.total() / merged.snapshots()).isEqualTo(100);
  }

  private static Series heap(String instance, long startMillis, long bytes) {
    return new Series(
        "inuse_space",
        "bytes",
        startMillis,
        0,
        Map.of("service.instance.id", instance),
        List.of(new Row(List.of("Cache.put"), Map.of(), bytes)));
  }
}
