package dev.pilotlight.agent.sampling;

import dev.pilotlight.exporter.model.CallStack;

/** What the engine gets wrong on the carriers of virtual threads. */
final class Carriers {
  private static final int JDK = Runtime.version().feature();

  private Carriers() {}

  /**
   * From JDK 24 a virtual thread leaves its carrier to wait for a monitor, and the engine then
   * takes the start of the wait from whichever carrier it comes back on.
   */
  static boolean hasWrongWait(CallStack stack, String threadName) {
    return JDK >= 24
        && threadName.startsWith("ForkJoinPool-")
        && !stack.frame(stack.depth() - 1).function().endsWith("ForkJoinWorkerThread.run")
        && !(stack.depth() > 1
            && stack.frame(1).function().equals("jdk.internal.misc.Unsafe.park"));
  }
}
