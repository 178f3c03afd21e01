package dev.pilotlight.api;

/**
 * A label that is on until this is closed. Close it on the thread that opened it.
 *
 * @see Pilotlight#label
 */
public interface LabelScope extends AutoCloseable {
  @Override
  void close();
}
