package dev.pilotlight.workloads;

import java.util.stream.Stream;

/** Fills the heap to the last byte for a while, interrupts every thread, and then works on. */
public final class FullHeap {
  private FullHeap() {}

  public static void main(String[] arguments) throws Exception {
    Busy.main(new String[] {"0"});
    Work.sink = System.in.readNBytes(System.in.available());
    Thread[] threads = Thread.getAllStackTraces().keySet().toArray(Thread[]::new);
    Object[] hoard = null;
    for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() - end < 0; ) {
      for (int size = 4096; size > 0 && System.nanoTime() - end < 0; ) {
        try {
          Object[] more = new Object[size];
          more[0] = hoard;
          hoard = more;
        } catch (OutOfMemoryError e) {
          size /= 4;
        }
      }
    }
    Work.number = hoard.length;
    hoard = null;
    Stream.of(threads)
        .filter(thread -> thread.getName().startsWith("pilotlight"))
        .forEach(Thread::interrupt);
    Work.truth("recovered", true);
    while (System.in.available() == 0) {
      afterwards();
    }
  }

  private static void afterwards() {
    Busy.work();
  }
}
