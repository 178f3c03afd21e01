package dev.pilotlight.agent.jvm;

/** What every stage may need from the JVM that we live in. */
public record Host(
    Clock clock,
    ProcessCounters counters,
    AgentThreads threads,
    WorkFiles files,
    Internals internals) {}
