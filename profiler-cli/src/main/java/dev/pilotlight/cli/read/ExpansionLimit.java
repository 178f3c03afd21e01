package dev.pilotlight.cli.read;

import dev.pilotlight.cli.data.BadInput;

/** Tables let a small input stand for a huge profile. This refuses it before memory runs out. */
final class ExpansionLimit {
  private static final long MAX_FRAMES = 50_000_000;

  /** What a row costs beside its frames, counted in frames. */
  private static final int ROW_COST = 12;

  private long frames;

  /** A string, function or location costs as much as a row. */
  void addTableEntry() throws BadInput {
    add(0, 1);
  }

  void add(int stackDepth, int rows) throws BadInput {
    frames += stackDepth + (long) rows * ROW_COST;
    if (frames > MAX_FRAMES) {
      throw new BadInput("it expands to more than the limit of 50 million frames");
    }
  }
}
