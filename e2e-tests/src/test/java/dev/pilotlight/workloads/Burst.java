package dev.pilotlight.workloads;

import java.util.ArrayList;
import java.util.List;

/** Rests, and then makes 600 MB of garbage at once, of which it keeps a little. */
public final class Burst {
  private Burst() {}

  public static void main(String[] arguments) throws InterruptedException {
    Thread.sleep(3_000);
    List<byte[]> kept = new ArrayList<>();
    for (int i = 0; i < 600_000; i++) {
      Work.sink = new byte[1_000];
      if (i % 100 == 0) {
        kept.add(new byte[1_000]);
      }
    }
    Thread.sleep(1_500);
    Work.sink = kept;
  }
}
