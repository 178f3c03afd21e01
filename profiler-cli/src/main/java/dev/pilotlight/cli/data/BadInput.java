package dev.pilotlight.cli.data;

import java.io.IOException;

/** A file or request that cannot be read. The message says why, in the user's terms. */
public final class BadInput extends IOException {
  private static final long serialVersionUID = 1;

  public BadInput(String message) {
    super(message);
  }
}
