package dev.pilotlight.agent.hotspot;

import static dev.pilotlight.agent.hotspot.Layout.WORD;
import static dev.pilotlight.agent.hotspot.VmStructs.MEMORY;

import dev.pilotlight.agent.jvm.Host;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import jdk.internal.misc.Unsafe;

/**
 * Hashes the top of the calling thread's stack without decoding a name. Equal fingerprints mean
 * equal frames. It only reads, and only that stack and the JVM's records of code.
 *
 * <p>A compiled frame is known by its return address and the id of its compilation, which is never
 * used again. An interpreted one is known by its method and bytecode, whose addresses can be used
 * again after a class is unloaded or redefined; {@link CodeEpoch} covers that.
 */
public final class Fingerprints {
  /** Stands for any stack that is not fully understood. */
  public static final long UNKNOWN = 0;

  private static final MethodHandle COPY_SWAPPED =
      handle(
              Unsafe.class,
              "copySwapMemory0",
              Object.class,
              long.class,
              Object.class,
              long.class,
              long.class,
              long.class)
          .bindTo(MEMORY);
  private static final MethodHandle CARRIER =
      handle(Thread.class, Host.HAS_VIRTUAL_THREADS ? "currentCarrierThread" : "currentThread");
  private static final long THIS_METHOD = Layout.method(Fingerprints.class, "ofCaller");
  private static final long CONTINUATION_ENTRY =
      Host.HAS_VIRTUAL_THREADS
          ? Layout.method(Layout.jdkClass("jdk.internal.vm.Continuation"), "enterSpecial")
          : 0;

  /** The field is an int or a long, depending on the JDK. */
  private static final long LONG_ARRAY_BASE = constant("ARRAY_LONG_BASE_OFFSET");

  private Fingerprints() {}

  /**
   * Returns the fingerprint of at least {@code frames} of the frames that a Throwable would show,
   * starting with the caller's. A physical frame counts as one, whatever is inlined into it.
   *
   * <p>This method is long on purpose. It must have a frame of its own, and the JIT inlines no
   * method of more than 325 bytes. While it is interpreted or inlined, it returns {@link #UNKNOWN}.
   */
  public static long ofCaller(int frames) throws Throwable {
    Thread carrier = (Thread) CARRIER.invokeExact();
    long thread = MEMORY.getLong(carrier, Layout.THREAD_ADDRESS);
    long stackBase = MEMORY.getLong(thread + Layout.THREAD_STACK_BASE);

    // The thread's anchor points at its last Java frame, but only during a native call. So make one
    // that copies the anchor. The slot above that call's frame then holds an address in this
    // method.
    long[] anchor = new long[2];
    COPY_SWAPPED.invokeExact(
        (Object) null,
        thread + Layout.THREAD_ANCHOR,
        (Object) anchor,
        LONG_ARRAY_BASE,
        2 * WORD,
        WORD);
    long anchorSp = anchor[0];
    long wrapper = CodeCache.methodAt(Long.reverseBytes(anchor[1]));
    if (wrapper == 0) {
      return UNKNOWN;
    }
    long ownSp = Long.reverseBytes(anchorSp) + CodeCache.frameBytes(wrapper);
    long ownCode = CodeCache.methodAt(MEMORY.getLong(ownSp - WORD));
    if (ownCode == 0 || MEMORY.getLong(ownCode + Layout.NMETHOD_METHOD) != THIS_METHOD) {
      return UNKNOWN;
    }
    long sp = ownSp + CodeCache.frameBytes(ownCode);
    long pc = MEMORY.getLong(sp - WORD);
    long fp = MEMORY.getLong(sp - 2 * WORD);
    // Had this frame been deoptimised meanwhile, those two would be rubbish. A second call tells.
    // From here on it no longer matters: the callers' frames cannot move before we return.
    COPY_SWAPPED.invokeExact(
        (Object) null, thread + Layout.THREAD_ANCHOR, (Object) anchor, LONG_ARRAY_BASE, WORD, WORD);
    if (anchor[0] != anchorSp || CodeCache.methodAt(MEMORY.getLong(ownSp - WORD)) != ownCode) {
      return UNKNOWN;
    }

    long hash = mix(0, frames, 1);
    boolean interpreted = false;
    for (int wanted = frames; wanted > 0; ) {
      long calleeSp = sp;
      long method;
      if (pc >= Layout.INTERPRETER_START && pc < Layout.INTERPRETER_END) {
        if (fp <= sp || fp >= stackBase - 2 * WORD) {
          return UNKNOWN;
        }
        method = MEMORY.getLong(fp + Layout.FRAME_METHOD);
        long pool =
            MEMORY.getLong(MEMORY.getLong(method + Layout.METHOD_CONST) + Layout.CONST_POOL);
        long holder = MEMORY.getLong(pool + Layout.POOL_HOLDER);
        if (MEMORY.getLong(holder + Layout.CLASS_POOL) != pool) {
          return UNKNOWN; // An old version of a redefined method.
        }
        interpreted = true;
        hash = mix(mix(hash, method, holder), MEMORY.getLong(fp + Layout.FRAME_BYTECODE), 0);
        sp = MEMORY.getLong(fp + Layout.FRAME_SENDER_SP);
        pc = MEMORY.getLong(fp + Layout.FRAME_RETURN_ADDRESS);
        fp = MEMORY.getLong(fp);
      } else if (pc == Layout.CALL_STUB_RETURN) {
        // Native code called Java here, and kept the anchor of the Java frames beneath it, if any.
        long call = fp > sp && fp < stackBase ? MEMORY.getLong(fp + Layout.FRAME_CALL_WRAPPER) : 0;
        if (call <= fp || call >= stackBase - Layout.CALL_WRAPPER_ANCHOR - 3 * WORD) {
          return UNKNOWN;
        }
        sp = MEMORY.getLong(call + Layout.CALL_WRAPPER_ANCHOR + Layout.ANCHOR_SP);
        if (sp == 0) {
          break;
        }
        if (sp <= call || sp >= stackBase) {
          return UNKNOWN;
        }
        pc = MEMORY.getLong(call + Layout.CALL_WRAPPER_ANCHOR + Layout.ANCHOR_PC);
        pc = pc != 0 ? pc : MEMORY.getLong(sp - WORD);
        fp = MEMORY.getLong(call + Layout.CALL_WRAPPER_ANCHOR + Layout.ANCHOR_FP);
        continue;
      } else {
        long code = CodeCache.methodAt(pc);
        if (code == 0) {
          return UNKNOWN; // A stub, a deoptimised frame, or a virtual thread's frames on the heap.
        }
        method = MEMORY.getLong(code + Layout.NMETHOD_METHOD);
        if (method == CONTINUATION_ENTRY) {
          if (carrier == Thread.currentThread()) {
            return UNKNOWN;
          }
          break; // A virtual thread's trace ends here.
        }
        hash = mix(hash, pc, MEMORY.getInt(code + Layout.NMETHOD_ID));
        sp += CodeCache.frameBytes(code);
        if (sp >= stackBase) {
          return UNKNOWN;
        }
        pc = MEMORY.getLong(sp - WORD);
        fp = MEMORY.getLong(sp - 2 * WORD);
      }
      if (sp <= calleeSp || sp >= stackBase) {
        return UNKNOWN;
      }
      wanted -= Layout.isHidden(method) ? 0 : 1;
    }
    return interpreted ? mix(hash, CodeEpoch.unloadings(), CodeEpoch.redefinitions()) : hash;
  }

  static long mix(long hash, long first, long second) {
    long mixed = (hash ^ (first + second * 0xc2b2ae3d27d4eb4fL)) * 0x9e3779b97f4a7c15L;
    return mixed ^ (mixed >>> 29);
  }

  /** Returns false until the JIT has compiled what a walk needs, which calling it brings about. */
  static boolean prepare() {
    return CodeCache.learnNames(THIS_METHOD, Layout.method(Unsafe.class, "copySwapMemory0"));
  }

  private static MethodHandle handle(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .unreflect(owner.getDeclaredMethod(name, parameters));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static long constant(String name) {
    try {
      return Unsafe.class.getField(name).getLong(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
