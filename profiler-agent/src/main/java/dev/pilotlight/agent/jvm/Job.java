package dev.pilotlight.agent.jvm;

/** Work that one of our threads repeats. */
public interface Job {
  /** Must return within about a second. */
  void step() throws Exception;
}
