package dev.pilotlight.agent.gc;

/** How a reading of the live set was obtained, best first. */
public enum Quality {
  MARKED("marked"),
  FULL("full"),
  ESTIMATE("estimate"),
  /** The lowest use after the old generation was collected. */
  UPPER_BOUND("upper_bound"),
  /** Use with old garbage still in it, which climbs without any leak. */
  UNCOLLECTED("upper_bound");

  private final String label;

  Quality(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
