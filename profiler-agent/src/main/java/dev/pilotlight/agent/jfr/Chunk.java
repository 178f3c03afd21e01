package dev.pilotlight.agent.jfr;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One finished chunk of the engine's recording. It notes where each constant starts, and decodes
 * only those that are asked for: most names are known from earlier chunks. Not thread-safe.
 *
 * <p>It reads the layout that our own copy of the engine writes, and no metadata. {@code ChunkTest}
 * holds it to the engine's general reader.
 */
public final class Chunk {
  /** Where a chunk's header has its size. */
  public static final int SIZE_OFFSET = 8;

  private static final int POOLS_OFFSET = 16;
  private static final int HEADER_BYTES = 68;

  private static final int STRING = 20;
  private static final int CLASS = 21;
  private static final int THREAD = 22;
  private static final int FRAME_TYPE = 24;
  private static final int THREAD_STATE = 25;
  private static final int STACK_TRACE = 26;
  private static final int METHOD = 28;
  private static final int PACKAGE = 30;
  private static final int SYMBOL = 31;
  private static final int GC_WHEN = 32;
  private static final int LOG_LEVEL = 33;
  private static final int USER_EVENT_TYPE = 34;

  /** Above these bits, a symbol's id has the number of its chunk. */
  private static final int SYMBOL_MASK = (1 << 24) - 1;

  public interface Reader {
    void read(Chunk chunk) throws IOException;
  }

  /** {@code javaId} is 0 for one of the JVM's own threads. */
  public record ThreadInfo(String name, long javaId) {}

  /** For native code, the class stands for its library. */
  public record MethodInfo(int classId, String name) {}

  private static final ThreadInfo UNKNOWN_THREAD = new ThreadInfo("", 0);

  private final byte[] bytes;
  private final int poolsOffset;
  private final IdTable<ThreadInfo> threads = new IdTable<>(16);

  // Where each constant starts, by its id. Symbols are numbered from 1.
  private IdTable<Integer> stacks = new IdTable<>(0);
  private IdTable<Integer> methods = stacks;
  private IdTable<Integer> classes = stacks;
  private int[] symbols = {};

  /** Hands the chunk to {@code reader}. Damage may show only then, and ends the reading. */
  public static void read(byte[] bytes, Reader reader) throws IOException {
    try {
      reader.read(new Chunk(bytes));
    } catch (IndexOutOfBoundsException e) {
      throw damaged();
    }
  }

  private Chunk(byte[] bytes) throws IOException {
    this.bytes = bytes;
    this.poolsOffset = (int) ByteBuffer.wrap(bytes).getLong(POOLS_OFFSET);
    Cursor in = new Cursor(bytes, poolsOffset);
    in.skip(2);
    in.large();
    in.skip(3);
    for (int pools = in.count(); pools > 0; pools--) {
      index(in, in.small(), in.count());
    }
  }

  private void index(Cursor in, int type, int count) throws IOException {

    switch (type) {
      case STACK_TRACE -> stacks = new IdTable<>(count);
      case METHOD -> methods = new IdTable<>(count);
      case CLASS -> classes = new IdTable<>(count);
      case SYMBOL -> symbols = new int[count + 1];
      default -> {}
    }
    for (int i = 0; i < count; i++) {
      long id = in.large();
      switch (type) {
        case STACK_TRACE -> {
          stacks.put(id, in.offset);
          Frames.skip(in);
        }
        case METHOD -> {
          methods.put(id, in.offset);
          in.skip(5);
        }
        case CLASS -> {
          classes.put(id, in.offset);
          in.skip(4);
        }
        case SYMBOL -> {
          symbols[(int) id & SYMBOL_MASK] = in.offset;
          in.skipString();
        }
        case PACKAGE -> in.skip(1);
        case THREAD -> threads.put(id, readThread(in));
        case STRING, FRAME_TYPE, THREAD_STATE, GC_WHEN, LOG_LEVEL, USER_EVENT_TYPE ->
            in.skipString();
        default -> throw damaged();
      }
    }
  }

  /** The engine keeps quiet about failed writes. */
  public static IOException damaged() {
    return new IOException("the recording is incomplete; is the disk under work.dir full?");
  }

  /** The engine gives a Java thread the same name twice. */
  private static ThreadInfo readThread(Cursor in) {
    String name = in.string();
    in.skip(1);
    in.skipString();
    return new ThreadInfo(name, in.large());
  }

  public Events events() {
    return new Events(new Cursor(bytes, HEADER_BYTES), poolsOffset);
  }

  /** Takes the operating system's id. */
  public ThreadInfo thread(int id) {
    ThreadInfo thread = threads.get(id);
    return thread == null ? UNKNOWN_THREAD : thread;
  }

  public @Nullable Frames stack(int id) {
    Cursor in = at(stacks.get(id));
    return in == null ? null : new Frames(in);
  }

  public MethodInfo method(int id) {
    Cursor in = at(methods.get(id));
    return in == null ? new MethodInfo(0, "") : new MethodInfo(in.small(), symbol(in.large()));
  }

  /** In the JVM's spelling. Empty if it is not known. */
  public String className(int id) {
    Cursor in = at(classes.get(id));
    if (in == null) {
      return "";
    }
    in.skip(1);
    return symbol(in.large());
  }

  private String symbol(long id) {
    Cursor in = at(symbols[(int) id & SYMBOL_MASK]);
    return in == null ? "" : in.string();
  }

  private @Nullable Cursor at(@Nullable Integer offset) {
    return offset == null || offset == 0 ? null : new Cursor(bytes, offset);
  }
}
