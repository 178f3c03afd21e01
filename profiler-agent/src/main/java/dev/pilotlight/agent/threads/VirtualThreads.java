package dev.pilotlight.agent.threads;

import static java.util.Objects.requireNonNull;

import dev.pilotlight.agent.jvm.Internals;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists virtual threads from the JDK's own thread containers. It reads their sets directly: the
 * containers' methods count by iterating, and take quadratic time to find each other.
 */
final class VirtualThreads {
  private final Class<?> virtualType;
  private final Class<?> flockType;
  private final Field carrier;
  private final Field headScope;
  private final Field previousScope;
  private final Set<? extends Reference<?>> registry;
  private final Optional<Set<Thread>> ofRoot;
  private final Map<Class<?>, List<Field>> pathsToMembers = new HashMap<>();

  @SuppressWarnings("unchecked")
  VirtualThreads(Internals internals) throws ReflectiveOperationException {
    virtualType = internals.open("java.lang.VirtualThread");
    flockType = internals.open("jdk.internal.misc.ThreadFlock");
    carrier = Internals.field(virtualType, "carrierThread");
    headScope = Internals.field(Thread.class, "headStackableScopes");
    previousScope = Internals.field(internals.open("jdk.internal.vm.StackableScope"), "previous");
    Class<?> containers = internals.open("jdk.internal.vm.ThreadContainers");
    registry =
        (Set<? extends Reference<?>>) Internals.field(containers, "CONTAINER_REGISTRY").get(null);
    Class<?> root = containers.getMethod("root").invoke(null).getClass();
    ofRoot =
        (Boolean) containers.getMethod("trackAllThreads").invoke(null)
            ? Optional.of((Set<Thread>) Internals.field(root, "VTHREADS").get(null))
            : Optional.empty();

    Class<?> executor = internals.open("java.util.concurrent.ThreadPerTaskExecutor");
    Class<?> shared = internals.open("jdk.internal.vm.SharedThreadContainer");
    Class<?> scope = internals.open("jdk.internal.misc.ThreadFlock$ThreadContainerImpl");
    pathsToMembers.put(executor, List.of(Internals.field(executor, "threads")));
    pathsToMembers.put(shared, List.of(Internals.field(shared, "virtualThreads")));
    pathsToMembers.put(
        scope, List.of(Internals.field(scope, "flock"), Internals.field(flockType, "threads")));
  }

  /** False under {@code -Djdk.trackAllThreads=false}, where only executors keep lists. */
  boolean areAllTracked() {
    return ofRoot.isPresent();
  }

  boolean isVirtual(Thread thread) {
    return virtualType.isInstance(thread);
  }

  boolean isMounted(Thread thread) {
    return read(carrier, thread) != null;
  }

  /** The live sets of all containers. They may hold platform threads too. */
  List<Set<Thread>> sets(List<Thread> platformThreads) {
    List<Set<Thread>> sets = new ArrayList<>();
    ofRoot.ifPresent(sets::add);
    registry.forEach(container -> addMembers(container.get(), sets));
    // Only its owner knows of a structured task scope. Most applications have never made one.
    if (!jdk.internal.misc.Unsafe.getUnsafe().shouldBeInitialized(flockType)) {
      platformThreads.forEach(thread -> addScopes(thread, sets));
      for (int i = 0; i < sets.size(); i++) {
        sets.get(i).stream().filter(this::isVirtual).forEach(thread -> addScopes(thread, sets));
      }
    }
    return sets;
  }

  private void addScopes(Thread owner, List<Set<Thread>> sets) {
    for (Object scope = read(headScope, owner); scope != null; scope = read(previousScope, scope)) {
      addMembers(scope, sets);
    }
  }

  @SuppressWarnings("unchecked")
  private void addMembers(@Nullable Object container, List<Set<Thread>> sets) {
    if (container == null) {
      return;
    }
    Object found = container;
    for (Field step : pathsToMembers.getOrDefault(container.getClass(), List.of())) {
      found = read(step, requireNonNull(found));
    }
    if (found instanceof Set<?> members && !members.isEmpty()) {
      sets.add((Set<Thread>) members);
    }
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
