package dev.pilotlight.agent.context;

/** One open label scope. Compared by identity. */
final class Label {
  static final Label[] NONE = {};

  final String key;
  final String value;

  /** Set when another thread closes the scope, since only the owner may change its own labels. */
  volatile boolean abandoned;

  Label(String key, String value) {
    this.key = key;
    this.value = value;
  }
}
