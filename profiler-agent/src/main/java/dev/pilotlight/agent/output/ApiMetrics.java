package dev.pilotlight.agent.output;

import dev.pilotlight.agent.snapshot.Snapshots;
import dev.pilotlight.agent.threads.VirtualThreadCounts;
import dev.pilotlight.exporter.log.Log;
import dev.pilotlight.exporter.metrics.MetricRequest;
import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.util.Locale;

/** Virtual threads, and the hit rate of stack snapshots. */
public record ApiMetrics(VirtualThreadCounts virtualThreads, Snapshots snapshots)
    implements MetricSet {
  private static final String SNAPSHOTS = "pilotlight.agent.snapshots";
  private static final String VIRTUAL = "pilotlight.thread.virtual.";

  @Override
  public void addTo(MetricRequest out) {
    if (snapshots.misses.sum() > 0) {
      out.counter(SNAPSHOTS, "{snapshot}", snapshots.hits.sum(), "path", "fast");
      out.counter(SNAPSHOTS, "{snapshot}", snapshots.misses.sum(), "path", "safe");
    }
    virtualThreads
        .byState()
        .forEach(
            (state, count) ->
                out.level(
                    VIRTUAL + "count",
                    "{thread}",
                    Math.round(count),
                    "state",
                    state.name().toLowerCase(Locale.ROOT)));
    // Asking would create the scheduler, so it waits until the application has virtual threads.
    if (Runtime.version().feature() >= 24 && virtualThreads.wereEverSeen()) {
      scheduler(out, "mounted", "getMountedVirtualThreadCount");
      scheduler(out, "queued", "getQueuedVirtualThreadCount");
    }
  }

  private static void scheduler(MetricRequest out, String name, String getter) {
    try {
      Class<? extends PlatformManagedObject> type =
          Class.forName("jdk.management.VirtualThreadSchedulerMXBean")
              .asSubclass(PlatformManagedObject.class);
      long count =
          ((Number) type.getMethod(getter).invoke(ManagementFactory.getPlatformMXBean(type)))
              .longValue();
      if (count >= 0) {
        out.level(VIRTUAL + name, "{thread}", count);
      }
    } catch (ReflectiveOperationException e) {
      Log.once("cannot read the scheduler of virtual threads: " + e);
    }
  }
}
