package dev.pilotlight.exporter.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One or more frames, leaf first. Immutable. */
public final class CallStack {
  /** Pyroscope cuts a deeper stack at the wrong end. */
  public static final int MAX_DEPTH = 1000;

  private final Frame[] frames;
  private final int hash;

  private CallStack(Frame[] frames) {
    this.frames = frames;
    int sum = 0;
    for (Frame frame : frames) {
      sum = sum * 31 + frame.hashCode();
    }
    this.hash = sum;
  }

  /** Takes ownership of the array. */
  public static CallStack of(Frame... leafFirst) {
    return bounded(leafFirst, leafFirst.length > MAX_DEPTH ? MAX_DEPTH - 1 : MAX_DEPTH);
  }

  /** Keeps the {@code maxFrames} nearest to the leaf, and marks a cut with a root of its own. */
  public static CallStack bounded(Frame[] leafFirst, int maxFrames) {
    if (leafFirst.length == 0) {
      return marker("[no frames]");
    }
    if (leafFirst.length <= maxFrames) {
      return new CallStack(leafFirst);
    }
    return new CallStack(endedWith(leafFirst, maxFrames, Frame.TRUNCATED));
  }

  /** A stack that stands for something other than code, such as {@code [unsampled]}. */
  public static CallStack marker(String name) {
    return of(Frame.named(name));
  }

  public CallStack withRoot(Frame root) {
    return of(endedWith(frames, frames.length, root));
  }

  private static Frame[] endedWith(Frame[] frames, int kept, Frame root) {
    Frame[] copy = Arrays.copyOf(frames, kept + 1);
    copy[kept] = root;
    return copy;
  }

  public int depth() {
    return frames.length;
  }

  /** The leaf is frame 0. */
  public Frame frame(int index) {
    return frames[index];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || (other instanceof CallStack that
            && hash == that.hash
            && Arrays.equals(frames, that.frames));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return Arrays.toString(frames);
  }
}
