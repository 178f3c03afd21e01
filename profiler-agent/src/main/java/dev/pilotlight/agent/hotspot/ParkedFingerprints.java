package dev.pilotlight.agent.hotspot;

import static dev.pilotlight.agent.hotspot.Layout.WORD;
import static dev.pilotlight.agent.hotspot.VmStructs.MEMORY;

/**
 * Hashes the frames that an unmounted virtual thread keeps on the heap. The thread may wake while
 * we read, so the result is only a hint. Every read is inside the heap object or the code cache,
 * and no address found there is followed, so rubbish is harmless.
 */
public final class ParkedFingerprints {
  private static final int MAX_CHUNKS = 64;
  private static final Class<?> CHUNK = Layout.jdkClass("jdk.internal.vm.StackChunk");
  private static final long CONTINUATION =
      MEMORY.objectFieldOffset(Layout.jdkClass("java.lang.VirtualThread"), "cont");
  private static final long TAIL =
      MEMORY.objectFieldOffset(Layout.jdkClass("jdk.internal.vm.Continuation"), "tail");
  private static final long PARENT = MEMORY.objectFieldOffset(CHUNK, "parent");
  private static final long SIZE = MEMORY.objectFieldOffset(CHUNK, "size");
  private static final long TOP = MEMORY.objectFieldOffset(CHUNK, "sp");
  private static final long BOTTOM = MEMORY.objectFieldOffset(CHUNK, "bottom");

  /** The frames follow the object's fields. */
  private static final long FRAMES = Layout.instanceBytes(CHUNK);

  private ParkedFingerprints() {}

  /** Takes a virtual thread. */
  public static long of(Thread thread) {
    long hash = 1;
    Object chunk = MEMORY.getReference(MEMORY.getReference(thread, CONTINUATION), TAIL);
    for (int chunks = 0; chunk != null && hash != Fingerprints.UNKNOWN; chunks++) {
      hash = chunks == MAX_CHUNKS ? Fingerprints.UNKNOWN : addFrames(hash, chunk);
      chunk = MEMORY.getReference(chunk, PARENT);
    }
    return hash;
  }

  /** Positions count words from the start of the frames, and the frames' own links are relative. */
  private static long addFrames(long hashSoFar, Object chunk) {
    long hash = hashSoFar;
    long size = MEMORY.getInt(chunk, SIZE);
    long end = Math.min(size, MEMORY.getInt(chunk, BOTTOM));
    long sp = MEMORY.getInt(chunk, TOP);
    long unextendedSp = sp;
    while (sp < end - 2) {
      long calleeSp = sp;
      long pc = word(chunk, size, sp - 1);
      if (pc >= Layout.INTERPRETER_START && pc < Layout.INTERPRETER_END) {
        long fp = sp - 2 + word(chunk, size, sp - 2);
        hash =
            Fingerprints.mix(
                hash,
                word(chunk, size, fp + Layout.FRAME_METHOD / WORD),
                word(chunk, size, fp + Layout.FRAME_BYTECODE / WORD));
        if (fp > sp && fp + word(chunk, size, fp + Layout.FRAME_LOCALS / WORD) + 1 >= end) {
          break;
        }
        unextendedSp = fp + word(chunk, size, fp + Layout.FRAME_SENDER_SP / WORD);
        sp = fp + 2;
      } else {
        long code = CodeCache.methodAt(pc);
        if (code == 0) {
          return Fingerprints.UNKNOWN;
        }
        hash = Fingerprints.mix(hash, pc, MEMORY.getInt(code + Layout.NMETHOD_ID));
        unextendedSp += CodeCache.frameBytes(code) / WORD;
        sp = unextendedSp;
      }
      if (sp <= calleeSp) {
        return Fingerprints.UNKNOWN;
      }
    }
    return hash;
  }

  private static long word(Object chunk, long size, long position) {
    return position < 0 || position >= size ? 0 : MEMORY.getLong(chunk, FRAMES + WORD * position);
  }
}
