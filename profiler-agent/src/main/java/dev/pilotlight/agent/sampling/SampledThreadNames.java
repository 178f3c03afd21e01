package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.Origin;
import dev.pilotlight.agent.jvm.AgentThreads;
import dev.pilotlight.exporter.model.CallStack;
import java.util.Set;
import java.util.stream.IntStream;

/** Says whose thread a sample is from. Owned by the window thread. */
final class SampledThreadNames {
  private static final String AFTER_MAIN = "DestroyJavaVM";
  private static final Set<String> OF_THE_JVM =
      Set.of(
          "Reference Handler",
          "Finalizer",
          "Signal Dispatcher",
          "Notification Thread",
          "Common-Cleaner",
          "Attach Listener",
          "VirtualThread-unblocker",
          "Async-profiler Timer",
          AFTER_MAIN);

  private final AgentThreads threads;
  private final long mainId;

  SampledThreadNames(AgentThreads threads) {
    this.threads = threads;
    this.mainId = threads.named("main").map(Thread::getId).orElse(1L);
  }

  /**
   * When {@code main} returns, its native thread gets a new name and id, and the engine keeps only
   * those.
   */
  Origin origin(CallStack stack, String name, long id) {
    boolean wasMain =
        name.equals(AFTER_MAIN)
            && IntStream.range(0, stack.depth()).anyMatch(i -> stack.frame(i).line() > 0)
            && IntStream.range(0, stack.depth())
                .noneMatch(i -> stack.frame(i).function().startsWith("java.lang.Shutdown"));
    return wasMain ? new Origin(stack, "main", mainId) : new Origin(stack, name, id);
  }

  /** The others idle all day, and their waits would bury the application's. */
  boolean isApplications(Origin origin) {
    return origin.threadId() != 0
        && !OF_THE_JVM.contains(origin.threadName())
        && !origin.threadName().startsWith("pilotlight-")
        && !threads.hasHad(origin.threadId());
  }
}
