package dev.pilotlight.api;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The top frames of a thread's stack, taken now and read later. They are exactly the frames that a
 * {@code new Throwable()} at the same place would show. Immutable, and safe to hand to any thread.
 *
 * <p>With the agent, a capture costs in proportion to the frames asked for, however deep the stack
 * is, once those frames have been seen before. Otherwise it costs about as much as a Throwable.
 *
 * <pre>{@code
 * StackSnapshot caller = StackSnapshot.capture(1, 1);  // on the application's thread
 * queue.offer(new LogEvent(message, caller));
 * ...
 * StackTraceElement where = event.caller().frame(0);   // on the logger's thread
 * }</pre>
 */
public final class StackSnapshot {
  /** {@code capture} and {@code take}, which head every trace. */
  private static final int OWN_FRAMES = 2;

  private final int first;
  private final int end;

  /** A Throwable, or the head of its trace. A race only resolves it twice. */
  private final AtomicReference<Object> trace;

  private StackSnapshot(Object trace, int first, int end) {
    this.trace = new AtomicReference<>(trace);
    this.first = first;
    this.end = end;
  }

  /**
   * Captures at most {@code maxFrames} frames. The caller is frame 0.
   *
   * @throws IllegalArgumentException if {@code maxFrames} is negative
   */
  public static StackSnapshot capture(int maxFrames) {
    return take(0, maxFrames);
  }

  /**
   * Leaves out {@code skip} frames, starting with the caller, and captures at most {@code
   * maxFrames}.
   *
   * @throws IllegalArgumentException if either is negative
   */
  public static StackSnapshot capture(int skip, int maxFrames) {
    return take(skip, maxFrames);
  }

  @SuppressWarnings("unchecked")
  private static StackSnapshot take(int skip, int maxFrames) {
    if (skip < 0 || maxFrames < 0) {
      throw new IllegalArgumentException(
          (skip < 0 ? "skip=" + skip : "maxFrames=" + maxFrames) + " is negative");
    }
    int first = (int) Math.min(Integer.MAX_VALUE - 1, (long) OWN_FRAMES + skip);
    int end = (int) Math.min(Integer.MAX_VALUE - 1, (long) first + maxFrames);
    // The agent answers with the head of our trace, or with someone who wants our Throwable, or not
    // at all. One frame more than we keep tells whether the stack was cut.
    IntFunction<@Nullable Object> agent = AgentLink.stacks;
    Object answer = agent == null ? null : agent.apply(end + 1);
    if (answer instanceof StackTraceElement[]) {
      return new StackSnapshot(answer, first, end);
    }
    Throwable here = new Throwable();
    if (answer != null) {
      ((Consumer<Throwable>) answer).accept(here);
    }
    return new StackSnapshot(here, first, end);
  }

  /**
   * Returns the frames, innermost first, as an unmodifiable list. The first call does the costly
   * work.
   */
  public List<StackTraceElement> frames() {
    StackTraceElement[] all = resolved();
    return Collections.unmodifiableList(
        Arrays.asList(all).subList(Math.min(first, all.length), Math.min(end, all.length)));
  }

  /**
   * Returns one frame. The innermost is frame 0.
   *
   * @throws IndexOutOfBoundsException if {@link #frames} has no such element
   */
  public StackTraceElement frame(int index) {
    return frames().get(index);
  }

  /** Returns whether the stack had more frames beyond the last one here. */
  public boolean isTruncated() {
    return resolved().length > end;
  }

  private StackTraceElement[] resolved() {
    if (trace.get() instanceof Throwable unresolved) {
      StackTraceElement[] all = unresolved.getStackTrace();
      trace.set(Arrays.copyOf(all, Math.min(all.length, end + 1)));
    }
    return (StackTraceElement[]) requireNonNull(trace.get());
  }

  /** Returns the frames as a Throwable prints them. */
  @Override
  public String toString() {
    return frames().stream()
        .map(frame -> "\tat " + frame + "\n")
        .collect(Collectors.joining("", "", isTruncated() ? "\t...\n" : ""));
  }
}
