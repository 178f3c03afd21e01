package jdk.test.whitebox;

/** HotSpot's own testing interface, which it binds by this name under {@code -XX:+WhiteBoxAPI}. */
public final class WhiteBox {
  public static final WhiteBox INSTANCE = new WhiteBox();

  static {
    registerNatives();
  }

  private WhiteBox() {}

  private static native void registerNatives();

  public native boolean isObjectInOldGen0(Object object);

  public native void deoptimizeAll();

  public native int deoptimizeFrames(boolean makeNotEntrant);

  public native void fullGC();
}
