package dev.pilotlight.workloads;

import dev.pilotlight.api.StackSnapshot;
import dev.pilotlight.crowd.Crowd;
import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jdk.test.whitebox.WhiteBox;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Compares snapshots with Throwables, at the end of paths through every kind of frame, while the
 * JVM is made to deoptimise, unload and redefine. It is its own Java agent, for the redefining.
 */
public final class SnapshotStress {
  private static final int KINDS_OF_STEP = 9;
  private static final int[] BOUNDS = {1, 4, 12, 200};
  private static final LongAdder COMPARED = new LongAdder();
  private static final Consumer<Runnable> REDEFINED = new Plugin();
  private static final Method STEP =
      Stream.of(SnapshotStress.class.getDeclaredMethods())
          .filter(method -> method.getName().equals("step"))
          .findFirst()
          .orElseThrow();
  private static final MethodHandle CONSTANT_HANDLE = handle();
  private static volatile MethodHandle variableHandle = handle();
  private static volatile Consumer<Runnable> reloaded = new Plugin();
  private static volatile boolean walking = true;
  private static Instrumentation instrumentation;

  private SnapshotStress() {}

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] arguments) throws Exception {
    long captures = Long.parseLong(arguments[0]);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          e.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    Work.start("platform", () -> walk(false));
    if (Runtime.version().feature() >= 21) {
      Crowd.root().execute(Work.unchecked(() -> walk(true)));
    } else {
      Work.start("platform", () -> walk(false));
    }
    for (int round = 1; COMPARED.sum() < captures; round++) {
      Thread.sleep(400);
      disturb(round);
    }
    walking = false;
    Work.truth("compared", COMPARED);
    Work.truth("unloaded", ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
    Reference<?> loader = new WeakReference<>(reloaded.getClass().getClassLoader());
    reloaded = REDEFINED;
    for (int i = 0; i < 20 && loader.get() != null; i++) {
      Thread.sleep(200);
      System.gc();
    }
    Work.truth("loaderCollected", loader.get() == null);
  }

  @SuppressWarnings("unchecked")
  private static void disturb(int round) throws Exception {
    switch (round % 8) {
      case 1, 3, 5 -> {
        byte[] bytes = pluginAtLine(round);
        Class<?> type =
            new ClassLoader("plugins", null) {
              final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
            }.defined;
        reloaded = (Consumer<Runnable>) type.getConstructor().newInstance();
        System.gc();
      }
      case 2, 6 ->
          instrumentation.redefineClasses(new ClassDefinition(Plugin.class, pluginAtLine(round)));
      case 4 -> WhiteBox.INSTANCE.deoptimizeFrames(false);
      case 7 -> {
        if (round % 16 == 7) {
          WhiteBox.INSTANCE.deoptimizeAll();
        }
      }
      default -> variableHandle = handle();
    }
  }

  private static byte[] pluginAtLine(int line) throws IOException {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(Plugin.class.getName())
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public MethodVisitor visitMethod(
                  int access,
                  String name,
                  String descriptor,
                  String signature,
                  String[] exceptions) {
                return new MethodVisitor(
                    Opcodes.ASM9,
                    super.visitMethod(access, name, descriptor, signature, exceptions)) {
                  @Override
                  public void visitLineNumber(int unused, org.objectweb.asm.Label start) {
                    super.visitLineNumber(line, start);
                  }
                };
              }
            },
            0);
    return writer.toByteArray();
  }

  /**
   * Long enough to be compiled while it runs, and short enough to leave a deoptimised frame behind.
   */
  private static void walk(boolean virtual) {
    while (walking) {
      loop(virtual);
    }
  }

  private static void loop(boolean virtual) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    for (int i = 0; i < 100_000; i++) {
      step(random.nextInt(KINDS_OF_STEP * KINDS_OF_STEP), 2, virtual && i % 64 == 0);
    }
  }

  static void step(int path, int left, boolean park) {
    if (left == 0) {
      compare(park);
      return;
    }
    int rest = path / KINDS_OF_STEP;
    Runnable next = () -> step(rest, left - 1, park);
    try {
      switch (path % KINDS_OF_STEP) {
        case 0 -> step(rest, left - 1, park);
        case 1 -> next.run();
        case 2 -> CONSTANT_HANDLE.invokeExact(rest, left - 1, park);
        case 3 -> variableHandle.invokeExact(rest, left - 1, park);
        case 4 -> STEP.invoke(null, rest, left - 1, park); // Through JNI, by the test's flags.
        case 5 -> reloaded.accept(next);
        case 6 -> REDEFINED.accept(next);
        case 7 -> neverCompiled(next);
        default -> manyArguments(1, 2, 3, 4, 5, 6, 7, next);
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static void neverCompiled(Runnable next) {
    next.run();
  }

  private static void manyArguments(
      long a, long b, long c, long d, long e, long f, long g, Runnable next) {
    next.run();
    Work.number = a + b + c + d + e + f + g;
  }

  private static void compare(boolean park) {
    if (park) {
      LockSupport.parkNanos(1); // Leaves the outer frames on the heap.
    }
    int max = BOUNDS[ThreadLocalRandom.current().nextInt(BOUNDS.length)];
    StackTraceElement[] before = new Throwable().getStackTrace();
    StackSnapshot snapshot = StackSnapshot.capture(1, max);
    List<StackTraceElement> expected =
        Arrays.asList(before).subList(1, Math.min(before.length, 1 + max));
    if (!snapshot.frames().equals(expected)
        || snapshot.isTruncated() != (before.length > 1 + max)) {
      // A redefinition between the two changes what a Throwable shows, too.
      if (Arrays.asList(new Throwable().getStackTrace())
          .subList(1, before.length)
          .equals(Arrays.asList(before).subList(1, before.length))) {
        throw new AssertionError("got\n" + snapshot + "for " + expected);
      }
    }
    COMPARED.increment();
  }

  private static MethodHandle handle() {
    try {
      return MethodHandles.lookup().unreflect(STEP);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
