package dev.pilotlight.agent.gc;

import java.util.Optional;

/** The bytes promoted to the old generation since the start. Owned by the window thread. */
public final class Promotion {
  /** The imputed bytes are a part of all the bytes. */
  public record Totals(long bytes, long imputedBytes) {}

  private long bytes;
  private long imputedBytes;
  private boolean known;

  void add(long measured, long imputed) {
    bytes += measured + imputed;
    imputedBytes += imputed;
    known = true;
  }

  /** Until the next collection that can be measured. */
  void loseTrack() {
    known = false;
  }

  public Optional<Totals> totals() {
    return known ? Optional.of(new Totals(bytes, imputedBytes)) : Optional.empty();
  }
}
