package dev.pilotlight.agent.jvm;

/** Work that one of our threads repeats. */
public interface Job {
  /** Must return within about a second. */
  void step() throws Exception;

  /** Called on the same thread, after the last step. */
  default void finish() throws Exception {}
}
