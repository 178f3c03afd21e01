package dev.pilotlight.agent.gc;

/** Serial and Parallel, whose notifications say all there is to know. */
final class StopTheWorldReader implements CollectorReader {
  private final GcFacts facts;
  private final PromotionModel model;

  StopTheWorldReader(GcFacts facts, PromotionModel model) {
    this.facts = facts;
    this.model = model;
  }

  @Override
  public void onEvent(GcEvent gc, double allocationRate) {
    if (gc.type() == GcEvent.Type.YOUNG) {
      model.young(gc, Math.max(0, gc.oldGrowth()));
      facts.liveSet().add(gc.after().total(), Quality.UNCOLLECTED, gc.endNanos());
    } else if (gc.type() == GcEvent.Type.FULL) {
      model.full(gc);
      facts.liveSet().add(gc.after().total(), Quality.FULL, gc.endNanos());
      facts.sweeps().oldCollected(gc.startNanos());
    }
  }
}
