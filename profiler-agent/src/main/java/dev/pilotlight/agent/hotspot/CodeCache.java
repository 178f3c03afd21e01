package dev.pilotlight.agent.hotspot;

import static dev.pilotlight.agent.hotspot.VmStructs.MEMORY;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds compiled methods by address. Code that has a frame on a stack is never freed, so the answer
 * for a true return address is stable. For any other it is worthless, but safe to compute.
 */
final class CodeCache {
  private static final int FREE_SEGMENT = 0xff;

  /**
   * A segmented code cache has three heaps, in address order here; a plain one has the same thrice.
   */
  private static final Heap LOW = heap(0);

  private static final Heap MIDDLE = heap(1);
  private static final Heap HIGH = heap(2);
  private static final int SEGMENT_SHIFT = MEMORY.getInt(LOW.address + Layout.HEAP_SEGMENT_SHIFT);

  // The names of the two kinds of blob that hold a method. A race only learns one twice.
  private static long compiledName = -1;
  private static long nativeName = -1;

  private record Heap(long address, long start, long segmentMap) {}

  private CodeCache() {}

  private static Heap heap(int rank) {
    long heaps = MEMORY.getLong(Layout.CODE_HEAPS + Layout.LIST_DATA);
    List<Heap> all =
        IntStream.range(0, MEMORY.getInt(Layout.CODE_HEAPS + Layout.LIST_LENGTH))
            .mapToLong(i -> MEMORY.getLong(heaps + i * Layout.WORD))
            .mapToObj(
                heap ->
                    new Heap(
                        heap,
                        MEMORY.getLong(heap + Layout.HEAP_LOW),
                        MEMORY.getLong(heap + Layout.HEAP_SEGMENT_MAP)))
            .sorted(Comparator.comparingLong(Heap::start))
            .toList();
    return all.get(Math.min(rank, all.size() - 1));
  }

  /**
   * The compiled method whose own code holds {@code pc}, or 0. A deoptimised frame returns into its
   * method's stubs instead, from whichever call, and so gets 0.
   */
  static long methodAt(long pc) {
    long blob =
        pc >= HIGH.start
            ? blobAt(HIGH, pc)
            : pc >= MIDDLE.start ? blobAt(MIDDLE, pc) : blobAt(LOW, pc);
    if (blob == 0) {
      return 0;
    }
    long name = MEMORY.getLong(blob + Layout.BLOB_NAME);
    boolean isMethod = name == compiledName || name == nativeName;
    return isMethod && pc - blob < MEMORY.getInt(blob + Layout.NMETHOD_STUBS) ? blob : 0;
  }

  /** Each byte of the segment map says how far back to look for the start of the block. */
  private static long blobAt(Heap heap, long pc) {
    if (pc < heap.start || pc >= MEMORY.getLong(heap.address + Layout.HEAP_HIGH)) {
      return 0;
    }
    long segment = (pc - heap.start) >>> SEGMENT_SHIFT;
    for (int back = MEMORY.getByte(heap.segmentMap + segment) & 0xff;
        back != 0;
        back = MEMORY.getByte(heap.segmentMap + segment) & 0xff) {
      segment -= back;
      if (back == FREE_SEGMENT || segment < 0) {
        return 0;
      }
    }
    return heap.start + (segment << SEGMENT_SHIFT) + Layout.BLOCK_SIZE;
  }

  /** Learns both names from methods of ours, and returns false until those have been compiled. */
  static boolean learnNames(long compiledMethod, long nativeMethod) {
    long compiled = MEMORY.getLong(compiledMethod + Layout.METHOD_CODE);
    long wrapper = MEMORY.getLong(nativeMethod + Layout.METHOD_CODE);
    if (compiled == 0 || wrapper == 0) {
      return false;
    }
    compiledName = MEMORY.getLong(compiled + Layout.BLOB_NAME);
    nativeName = MEMORY.getLong(wrapper + Layout.BLOB_NAME);
    return true;
  }

  static long frameBytes(long compiledMethod) {
    return Layout.WORD * MEMORY.getInt(compiledMethod + Layout.BLOB_FRAME_WORDS);
  }
}
