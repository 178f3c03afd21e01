package dev.pilotlight.agent.gc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadersTest {
  private static final long SECOND = 1_000_000_000;

  private final GcFacts facts = GcFacts.empty(0, SECOND);

  private static GcEvent young(
      long millis, long youngBefore, long heapBefore, long youngAfter, long heapAfter) {
    return new GcEvent(
        GcEvent.Type.YOUNG,
        "PS Scavenge",
        "end of minor GC",
        "Allocation Failure",
        millis * 1_000_000,
        millis * 1_000_000,
        new GcEvent.Heap(youngBefore << 10, 0, (heapBefore - youngBefore) << 10),
        new GcEvent.Heap(0, youngAfter << 10, (heapAfter - youngAfter) << 10));
  }

  @Test
  void theTextbookCase() {
    CollectorReader reader = new StopTheWorldReader(facts, new PromotionModel(facts.promotion()));
    assertThat(facts.promotion().totals()).isEmpty();
    List<Long> totalsKb =
        Stream.of(
                young(291, 33280, 33280, 5088, 24360),
                young(446, 38368, 57640, 5120, 46240),
                young(829, 71680, 112800, 5120, 81912))
            .map(
                gc -> {
                  reader.onEvent(gc, 0);
                  return facts.promotion().totals().orElseThrow().bytes() >> 10;
                })
            .toList();
    assertThat(totalsKb)
        .containsExactly(19_272L, 19_272L + 21_848, 19_272L + 21_848 + 35_672)
        .endsWith(76_792L);
    assertThat(facts.promotion().totals().orElseThrow().imputedBytes()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"live, 3.00, true", "alive, 3.00, false", "live, 9.00, false"})
  void aG1TableCountsOnlyIfItIsUnderstoodAndAddsUp(String column, String summary, boolean marked) {
    G1Reader reader = new G1Reader(facts, 1 << 20, true, true, SECOND);
    assertThat(reader.logSelection(0)).endsWith("liveness=trace");
    Stream.of(
            "PHASE Post-Marking @ 0.8",
            "type address-range used " + column,
            "OLD 0x0-0x1 9 2097152",
            "EDEN 0x1-0x2 9 1048576",
            "SUMMARY  capacity: 9.00 MB  live: " + summary + " MB")
        .forEach(row -> reader.onLine("GC(1) ###   " + row, SECOND));
    reader.onEvent(young(2_000, 4096, 8192, 0, 4096), 0);

    assertThat(facts.liveSet().current().orElseThrow())
        .extracting(Reading::bytes, reading -> reading.quality().label())
        .containsExactly(marked ? 2L << 20 : 4L << 20, marked ? "marked" : "upper_bound");
    assertThat(reader.logSelection(6 * SECOND)).endsWith("liveness=off");
    assertThat(reader.logSelection(7 * SECOND)).endsWith("liveness=trace");
  }

  @Test
  void aCollectionWithoutALineLeavesTheNextOneItsOwn() {
    G1Reader reader = new G1Reader(facts, 1 << 20, false, true, SECOND);
    Stream.of(
            "Old PLAB allocation: allocated: 9B, wasted: 0B, unused: 0B, used: 5000B",
            "Old other allocation: regions filled: 1, direct allocated: 0B",
            "Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(64M) 1.000ms")
        .forEach(line -> reader.onLine("GC(2) " + line, 2 * SECOND));
    reader.onEvent(young(1_000, 4096, 4096, 0, 1), 0);
    assertThat(facts.promotion().totals().orElseThrow().bytes()).isEqualTo(1_024);
    reader.onEvent(young(2_000, 4096, 4097, 0, 1), 0);
    assertThat(facts.promotion().totals().orElseThrow().bytes()).isEqualTo(6_024);
  }

  @Test
  void aRequestedFullCollectionIsNotImputed() {
    CollectorReader reader = new StopTheWorldReader(facts, new PromotionModel(facts.promotion()));
    reader.onEvent(young(1, 100_000, 100_000, 0, 100_000), 0);
    reader.onEvent(
        new GcEvent(
            GcEvent.Type.FULL,
            "",
            "",
            "System.gc()",
            2,
            2,
            new GcEvent.Heap(50 << 20, 0, 100 << 20),
            new GcEvent.Heap(0, 0, 100 << 20)),
        0);
    assertThat(facts.promotion().totals()).isEmpty();
  }

  @Test
  void shenandoahsMeanCountsOnlyWhileItIsSteady() {
    CollectorReader reader = new ShenandoahReader(facts, false);
    int[] means = {2, 2, 2, 2, 2, 42, 82, 122, 162, 202, 202, 202, 202, 202};
    for (int cycle = 0; cycle < means.length; cycle++) {
      reader.onLine(
          "GC(" + cycle + ") Pacer for Mark. Expected Live: " + 1024 * means[cycle] + "K, Free: 1M",
          cycle);
      facts
          .liveSet()
          .current()
          .ifPresent(reading -> assertThat(reading.bytes() >> 20).isIn(2L, 202L));
    }
    assertThat(facts.liveSet().current().orElseThrow().bytes() >> 20).isEqualTo(202);
  }
}
