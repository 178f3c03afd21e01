package dev.pilotlight.agent.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pilotlight.agent.Mutations;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LogFuzzTest {
  private static final List<String> LINES =
      List.of(
          "GC(1) ### PHASE Post-Marking @ 0.8",
          "GC(1) ###  type address-range used live",
          "GC(1) ###  OLD 0x0-0x1 9 2097152",
          "GC(1) ### SUMMARY  capacity: 9.00 MB  live: 2.00 MB",
          "GC(2) Old PLAB allocation: allocated: 8B, wasted: 0B, unused: 7B, used: 1B, undo waste:"
              + " 0B,",
          "GC(2) Pause Young (Mixed) 9M->1M(9M) 1.731ms",
          "GC(2) Pause Remark 9M->9M(9M) 1.731ms",
          "GC(3) Pause Mark Start 0.011ms",
          "GC(3)   Live:   -   24M (10%)   24M (10%)   24M (10%)   -   -  ",
          "GC(3) y:  Promoted:   -   -   4M (2%)   5M (2%) ",
          "GC(4) Pacer for Mark. Expected Live: 26214K, Free: 171M",
          "GC(5) Pacer for Mark. Expected Live: 10908K, Free: 169M");

  @Property(tries = 1_000, seed = "11")
  void aDamagedG1TableGivesTheRightNumberOrNone(@ForAll long seed) {
    GcFacts facts = feed(new Random(seed), made -> new G1Reader(made, 1 << 20, true, false, 1));
    facts
        .liveSet()
        .current()
        .ifPresent(reading -> assertThat(reading.bytes()).isCloseTo(2 << 20, withinPercentage(1)));
  }

  @Property(tries = 1_000, seed = "12")
  void damagedLinesNeverThrow(@ForAll long seed) {
    Random random = new Random(seed);
    for (GcFacts facts :
        List.of(
            feed(random, ZReader::new), feed(random, made -> new ShenandoahReader(made, false)))) {
      facts.liveSet().current().ifPresent(reading -> assertThat(reading.bytes()).isNotNegative());
    }
  }

  private static GcFacts feed(Random random, Function<GcFacts, CollectorReader> readers) {
    GcFacts facts = GcFacts.empty(0, 1);
    CollectorReader reader = readers.apply(facts);
    LoggedPauses pauses = new LoggedPauses();
    for (String good : LINES) {
      String line = random.nextInt(3) == 0 ? Mutations.of(good, random) : good;
      reader.onLine(line, 1);
      pauses.onLine(line, 1);
    }
    return facts;
  }
}
