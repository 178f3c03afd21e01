package dev.pilotlight.agent.jfr;

import java.io.IOException;

/** Steps through a chunk's samples. Its fields are those of the current one. */
public final class Events {
  public enum Type {
    CPU,
    WALL,
    ALLOCATION,
    LOCK,
    /** An allocation sample whose object was alive when the recording stopped. */
    SURVIVOR
  }

  private static final int EXECUTION_SAMPLE = 101;
  private static final int ALLOCATION_IN_NEW_TLAB = 102;
  private static final int ALLOCATION_OUTSIDE_TLAB = 103;
  private static final int MONITOR_ENTER = 104;
  private static final int THREAD_PARK = 105;
  private static final int LIVE_OBJECT = 118;
  private static final int WALL_CLOCK_SAMPLE = 119;

  private static final int STATE_DEFAULT = 0;
  private static final int STATE_SLEEPING = 2;

  private final Cursor in;
  private final int endOffset;
  private int code;
  private int threadState;

  /** For a survivor, when it was allocated. */
  public long nanos;

  public int threadId;
  public int stackId;

  /** Of the object that was allocated or waited for, and otherwise 0. */
  public int classId;

  /** An object's bytes, a wait's nanoseconds, or the number of samples in a batch. */
  public long amount;

  Events(Cursor in, int endOffset) {
    this.in = in;
    this.endOffset = endOffset;
  }

  /** Returns false after the last. */
  public boolean next() throws IOException {
    while (in.offset < endOffset) {
      int start = in.offset;
      int size = in.small();
      if (size <= 0 || size > endOffset - start) {
        throw Chunk.damaged();
      }
      code = in.small();
      boolean isSample =
          (code >= EXECUTION_SAMPLE && code <= THREAD_PARK)
              || code == LIVE_OBJECT
              || code == WALL_CLOCK_SAMPLE;
      if (isSample) {
        readSample();
      }
      in.offset = start + size;
      if (isSample) {
        return true;
      }
    }
    return false;
  }

  private void readSample() {
    boolean isWait = code == MONITOR_ENTER || code == THREAD_PARK;
    nanos = in.large();
    amount = isWait ? in.large() : 1;
    threadId = in.small();
    stackId = in.small();
    if (code == EXECUTION_SAMPLE || code == WALL_CLOCK_SAMPLE) {
      classId = 0;
      threadState = in.small();
      amount = code == WALL_CLOCK_SAMPLE ? in.small() : 1;
    } else {
      classId = in.small();
      amount = isWait ? amount : in.large();
      nanos = code == LIVE_OBJECT ? in.large() : nanos;
    }
  }

  public Type type() {
    return switch (code) {
      case ALLOCATION_IN_NEW_TLAB, ALLOCATION_OUTSIDE_TLAB -> Type.ALLOCATION;
      case MONITOR_ENTER, THREAD_PARK -> Type.LOCK;
      case LIVE_OBJECT -> Type.SURVIVOR;
      default -> threadState == STATE_DEFAULT ? Type.CPU : Type.WALL;
    };
  }

  /** For a wall sample. */
  public boolean wasSleeping() {
    return threadState == STATE_SLEEPING;
  }
}
