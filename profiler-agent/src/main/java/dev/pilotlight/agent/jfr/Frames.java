package dev.pilotlight.agent.jfr;

/** Steps through one stack's frames, leaf first. Its fields are those of the current frame. */
public final class Frames {
  private static final int NUMBERS_PER_FRAME = 4;
  private static final int FIRST_NATIVE_TYPE = 3;
  private static final int LAST_NATIVE_TYPE = 5;

  private final Cursor in;
  private int type;

  public final int depth;
  public int methodId;

  /** 0 if it is not known. */
  public int line;

  Frames(Cursor in) {
    this.in = in;
    this.depth = readDepth(in);
  }

  static void skip(Cursor in) {
    in.skip(NUMBERS_PER_FRAME * readDepth(in));
  }

  private static int readDepth(Cursor in) {
    in.skip(1);
    return in.count();
  }

  /** Call it {@link #depth} times. */
  public void next() {
    methodId = in.small();
    line = in.small();
    in.small(); // The index of the bytecode.
    type = in.small();
  }

  public boolean isNative() {
    return type >= FIRST_NATIVE_TYPE && type <= LAST_NATIVE_TYPE;
  }
}
