package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.StableNames;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import java.util.regex.Pattern;
import one.jfr.ClassRef;
import one.jfr.Dictionary;
import one.jfr.JfrReader;
import one.jfr.MethodRef;
import one.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/**
 * Turns the engine's stack ids into stacks. Method and class ids hold for a whole recording, so
 * each name is worked out once in it. Owned by the window thread.
 */
final class StackResolver {
  private static final int FIRST_NATIVE_TYPE = 3;
  private static final int LAST_NATIVE_TYPE = 5;

  /**
   * What the engine puts at the root when it cannot walk further, as at the barrier beyond which a
   * virtual thread's frames are on the heap.
   */
  private static final Pattern BROKEN_WALK =
      Pattern.compile("break_\\w+|unknown_nmethod|not_walkable\\w*|[cC]ont[_ ].*");

  private static final Pattern UNSTABLE_PART =
      Pattern.compile("pilotlight-\\p{XDigit}+-|\\d{8,}| \\(deleted\\)");

  private final int maxDepth;
  private final Dictionary<Frame> methods = new Dictionary<>(4096);
  private final Dictionary<Frame> lines = new Dictionary<>(8192);
  private final Dictionary<String> classNames = new Dictionary<>(256);

  private final Dictionary<String> libraries = new Dictionary<>();

  StackResolver(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  /** One chunk's stacks. */
  final class InChunk {
    private final JfrReader chunk;
    private final Dictionary<CallStack> stacks = new Dictionary<>(256);

    InChunk(JfrReader chunk) {
      this.chunk = chunk;
      stacks.preallocate(2 * chunk.stackTraces.size());
    }

    /** With a {@code classId} other than 0, that class becomes the leaf. */
    CallStack stack(int stackId, int classId) {
      long key = (long) classId << 32 | (stackId + 1L);
      CallStack stack = stacks.get(spread(key));
      if (stack == null) {
        stack =
            classId == 0
                ? resolve(chunk.stackTraces.get(stackId))
                : stack(stackId, 0).withLeaf(Frame.named(className(classId)));
        stacks.put(spread(key), stack);
      }
      return stack;
    }

    private CallStack resolve(@Nullable StackTrace trace) {
      if (trace == null) {
        return CallStack.marker("[unknown]");
      }
      Frame[] frames = new Frame[trace.methods.length];
      for (int i = 0; i < frames.length; i++) {
        int line = trace.locations[i] >>> 16;
        long key = spread(trace.methods[i] << 16 | line);
        Frame frame = lines.get(key);
        if (frame == null) {
          frame = method(trace.methods[i], trace.types[i]).atLine(line);
          lines.put(key, frame);
        }
        frames[i] = frame;
      }
      return CallStack.bounded(frames, maxDepth);
    }

    private Frame method(long id, int type) {
      Frame frame = methods.get(id);
      if (frame == null) {
        MethodRef method = chunk.methods.get(id);
        String name = symbol(method.name);
        frame =
            type >= FIRST_NATIVE_TYPE && type <= LAST_NATIVE_TYPE
                ? nativeFrame(name, library(method.cls))
                : Frame.named(className(method.cls) + "." + name);
        methods.put(id, frame);
      }
      return frame;
    }

    private String className(long id) {
      String name = classNames.get(id);
      if (name == null) {
        ClassRef type = chunk.classes.get(id);
        name = type == null ? "[unknown]" : StableNames.ofClass(symbol(type.name));
        classNames.put(id, name);
      }
      return name;
    }

    private String library(long classId) {
      String name = libraries.get(classId);
      if (name == null) {
        name = libraryName(symbol(chunk.classes.get(classId).name));
        libraries.put(classId, name);
      }
      return name;
    }

    private String symbol(long id) {
      return ModifiedUtf8.decode(chunk.symbols.get(id));
    }
  }

  private static Frame nativeFrame(String name, String library) {
    if (library.isEmpty() && BROKEN_WALK.matcher(name).matches()) {
      return Frame.TRUNCATED;
    }
    return switch (name) {
      case "storage_overflow" -> Frame.named("[too many stacks]");
      case "stale_jmethodID" -> Frame.named("[unloaded method]");
      case "no_Java_frame", "unknown" -> Frame.named("[unknown]");
      // Code without symbols is named after its library's path.
      default -> Frame.of(name.startsWith("/") ? libraryName(name) : name, library, 0);
    };
  }

  /** Without the folder, and without the random part of a library that was unpacked to load it. */
  private static String libraryName(String path) {
    return UNSTABLE_PART.matcher(path.substring(path.lastIndexOf('/') + 1)).replaceAll("");
  }

  /** The reader's dictionary takes any key but 0, and does well only with well-spread ones. */
  private static long spread(long key) {
    return key * 0x9e3779b97f4a7c15L;
  }
}
