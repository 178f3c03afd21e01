package dev.pilotlight.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Optional;

/** What every stage may need from the JVM that we live in. */
public record Host(
    Clock clock,
    ProcessCounters counters,
    AgentThreads threads,
    WorkFiles files,
    Internals internals,
    Neighbours neighbours) {
  public static final boolean HAS_VIRTUAL_THREADS = Runtime.version().feature() >= 21;

  public static Host of(Instrumentation instrumentation, Optional<Path> workDir)
      throws ClassNotFoundException {
    Internals internals = new Internals(instrumentation);
    return new Host(
        Clock.SYSTEM,
        ProcessCounters.ofThisJvm(),
        new AgentThreads(),
        new WorkFiles(workDir),
        internals,
        new Neighbours(internals));
  }
}
