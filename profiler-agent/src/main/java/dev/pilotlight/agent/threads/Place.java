package dev.pilotlight.agent.threads;

import dev.pilotlight.agent.aggregate.SampleContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What threads must share to be one group.
 *
 * @param pool empty where the caller does not group by it
 * @param unmounted true for a virtual thread that has no carrier, which no signal can sample
 * @param context what an unmounted thread is working on, where the caller groups by that
 */
record Place(
    List<StackTraceElement> frames,
    Thread.State state,
    boolean virtual,
    boolean unmounted,
    String pool,
    @Nullable SampleContext context) {}
