package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** Computes and allocates for so many milliseconds, or until a line arrives if that is 0. */
public final class Busy {
  private Busy() {}

  public static void main(String[] arguments) throws Exception {
    long millis = Long.parseLong(arguments[0]);
    Work.truth("started", true);
    long end = System.nanoTime() + MILLISECONDS.toNanos(millis);
    while (millis == 0 ? System.in.available() == 0 : System.nanoTime() - end < 0) {
      work();
      Thread.sleep(3);
    }
  }

  public static void work() {
    Work.spin(1_000_000);
    Work.sink = new byte[64 << 10];
  }
}
