package dev.pilotlight.exporter.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** A place in the code. Immutable. */
public final class Frame {
  public static final int MAX_FUNCTION_BYTES = 512;
  public static final int MAX_FILE_BYTES = 128;

  /** The root of a stack that lost its outer frames. */
  public static final Frame TRUNCATED = named("[truncated]");

  private final String function;
  private final String file;
  private final int line;
  private final int hash;

  private final int textBytes;
  private final Frame withoutLine;

  private Frame(String function, String file) {
    this.function = function;
    this.file = file;
    this.line = 0;
    this.hash = function.hashCode() * 31 + file.hashCode();
    this.textBytes = function.getBytes(UTF_8).length + file.getBytes(UTF_8).length;
    this.withoutLine = this;
  }

  private Frame(Frame withoutLine, int line) {
    this.function = withoutLine.function;
    this.file = withoutLine.file;
    this.line = line;
    this.hash = withoutLine.hash * 65_599 + line;
    this.textBytes = withoutLine.textBytes;
    this.withoutLine = withoutLine;
  }

  /** An empty {@code file} and a {@code line} below 1 mean unknown. */
  public static Frame of(String function, String file, int line) {
    String name = function.isEmpty() ? "[unknown]" : Text.fit(function, MAX_FUNCTION_BYTES);
    return new Frame(name, Text.fit(file, MAX_FILE_BYTES)).atLine(line);
  }

  public static Frame named(String function) {
    return of(function, "", 0);
  }

  public Frame atLine(int otherLine) {
    return otherLine < 1 ? withoutLine : new Frame(withoutLine, otherLine);
  }

  public Frame withoutLine() {
    return withoutLine;
  }

  /** The size of the function and the file, in UTF-8. */
  public int textBytes() {
    return textBytes;
  }

  public String function() {
    return function;
  }

  public String file() {
    return file;
  }

  public int line() {
    return line;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frame that
        && line == that.line
        && function.equals(that.function)
        && file.equals(that.file);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return line == 0 ? function : function + ":" + line;
  }
}
