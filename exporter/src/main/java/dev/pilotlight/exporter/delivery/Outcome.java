package dev.pilotlight.exporter.delivery;

/**
 * How one attempt to send a request ended.
 *
 * @param problem what went wrong and its likely cure, or empty
 * @param retryAfterMillis the server's own wish, or 0
 */
record Outcome(Verdict verdict, String problem, long retryAfterMillis) {
  enum Verdict {
    ACCEPTED,
    /** The server kept a part of the request, and it must not be sent again. */
    PARTLY_ACCEPTED,
    REJECTED,
    RETRY
  }

  static Outcome accepted(String warning) {
    return new Outcome(Verdict.ACCEPTED, warning, 0);
  }

  static Outcome rejected(String problem) {
    return new Outcome(Verdict.REJECTED, problem, 0);
  }

  static Outcome retry(String problem, long afterMillis) {
    return new Outcome(Verdict.RETRY, problem, afterMillis);
  }
}
