package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** Works for so many milliseconds, says when it stopped, and returns or exits with a code. */
public final class Ending {
  private Ending() {}

  public static void main(String[] arguments) throws Exception {
    long end = System.nanoTime() + MILLISECONDS.toNanos(Long.parseLong(arguments[0]));
    Object lock = new Object();
    Work.start(
        "rival",
        () -> {
          while (true) {
            synchronized (lock) {
              Busy.work();
            }
            Thread.sleep(1);
          }
        });
    while (System.nanoTime() - end < 0) {
      synchronized (lock) {
        Busy.work();
      }
      Thread.sleep(1);
    }
    Work.truth("ended", System.nanoTime());
    if (arguments[1].equals("halt")) {
      Runtime.getRuntime().halt(3);
    } else if (arguments[1].equals("exit")) {
      System.exit(3);
    }
  }
}
