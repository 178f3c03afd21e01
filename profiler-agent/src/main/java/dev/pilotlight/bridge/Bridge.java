package dev.pilotlight.bridge;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that the application's side can see of the running agent. The agent defines this class in the
 * boot loader, so that any class can link to it. It uses JDK types only.
 */
public final class Bridge {
  /** For the API, by versioned name. Empty until the agent is up. */
  public static volatile Map<String, Object> services = Map.of();

  // The agent sets these before it instruments the code that calls them.
  public static volatile @Nullable Consumer<@Nullable Object> onActivated;
  public static volatile @Nullable Consumer<@Nullable Object> onMounted;
  public static volatile @Nullable Consumer<@Nullable Object> onProviderBuilt;
  public static volatile @Nullable BiConsumer<Object, Object> onSpanStarted;

  public static volatile @Nullable Consumer<Object[]> onCollected;

  private Bridge() {}

  /** An OpenTelemetry context, or none, has become the thread's current one. */
  public static void activated(@Nullable Object context) {
    call(onActivated, context);
  }

  /** The calling carrier is about to run this virtual thread, or has finished with one. */
  public static void mounted(@Nullable Object virtualThread) {
    call(onMounted, virtualThread);
  }

  public static void providerBuilt(Object tracerProvider) {
    call(onProviderBuilt, tracerProvider);
  }

  public static void spanStarted(Object span, Object parent) {
    try {
      requireNonNull(onSpanStarted).accept(span, parent);
    } catch (Throwable mustNotReachTheApplication) {
      // The span stays unlinked.
    }
  }

  /** The JVM reports a garbage collection. */
  public static void collected(
      long endEpochMillis, String name, String action, String cause, Object info) {
    try {
      Consumer<Object[]> hook = onCollected;
      if (hook != null) {
        hook.accept(new Object[] {endEpochMillis, name, action, cause, info});
      }
    } catch (Throwable mustNotReachTheApplication) {
      // Only a full heap gets here.
    }
  }

  public static boolean wantsCollections() {
    return onCollected != null;
  }

  private static void call(@Nullable Consumer<@Nullable Object> hook, @Nullable Object argument) {
    try {
      requireNonNull(hook).accept(argument);
    } catch (Throwable mustNotReachTheApplication) {
      // Only a full stack or heap gets here.
    }
  }
}
