package dev.pilotlight.agent.output;

import static dev.pilotlight.agent.output.Instruments.attribute;

import dev.pilotlight.agent.snapshot.Snapshots;
import dev.pilotlight.agent.threads.VirtualThreadCounts;
import dev.pilotlight.exporter.log.Log;
import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.util.Locale;

/** Virtual threads, and the hit rate of stack snapshots. */
public record ApiMetrics(VirtualThreadCounts virtualThreads, Snapshots snapshots)
    implements MetricSet {
  private static final String VIRTUAL = "pilotlight.thread.virtual.";

  @Override
  public void declare(Instruments instruments) {
    instruments.counter(
        "pilotlight.agent.snapshots",
        "{snapshot}",
        out -> {
          if (snapshots.misses.sum() > 0) {
            out.record(snapshots.hits.sum(), attribute("path", "fast"));
            out.record(snapshots.misses.sum(), attribute("path", "safe"));
          }
        });
    instruments.level(
        VIRTUAL + "count",
        "{thread}",
        out ->
            virtualThreads
                .byState()
                .forEach(
                    (state, count) ->
                        out.record(
                            Math.round(count),
                            attribute("state", state.name().toLowerCase(Locale.ROOT)))));
    scheduler(instruments, "mounted", "getMountedVirtualThreadCount");
    scheduler(instruments, "queued", "getQueuedVirtualThreadCount");
  }

  /** Asking would create the scheduler, so it waits until the application has virtual threads. */
  private void scheduler(Instruments instruments, String name, String getter) {
    instruments.level(
        VIRTUAL + name,
        "{thread}",
        out -> {
          if (Runtime.version().feature() < 24 || !virtualThreads.wereEverSeen()) {
            return;
          }
          try {
            Class<? extends PlatformManagedObject> type =
                Class.forName("jdk.management.VirtualThreadSchedulerMXBean")
                    .asSubclass(PlatformManagedObject.class);
            long count =
                ((Number) type.getMethod(getter).invoke(ManagementFactory.getPlatformMXBean(type)))
                    .longValue();
            if (count >= 0) {
              out.record(count);
            }
          } catch (ReflectiveOperationException e) {
            Log.once("cannot read the scheduler of virtual threads: " + e);
          }
        });
  }
}
