package dev.pilotlight.agent.sampling;

import org.jspecify.annotations.Nullable;

/** The other stages that feed on the engine's samples. */
public record Watchers(@Nullable SurvivorWatcher survivors, @Nullable WallWatcher wall) {}
