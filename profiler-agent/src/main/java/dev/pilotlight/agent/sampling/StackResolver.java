package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.StableNames;
import dev.pilotlight.agent.jfr.Chunk;
import dev.pilotlight.agent.jfr.Frames;
import dev.pilotlight.agent.jfr.IdTable;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import java.util.regex.Pattern;

/**
 * Turns the engine's stack ids into stacks. Method and class ids hold for a whole recording, so
 * each name is worked out once in it. Owned by the window thread.
 */
final class StackResolver {

  /**
   * What the engine puts at the root when it cannot walk further, as at the barrier beyond which a
   * virtual thread's frames are on the heap.
   */
  private static final Pattern BROKEN_WALK =
      Pattern.compile("break_\\w+|unknown_nmethod|not_walkable\\w*|[cC]ont[_ ].*");

  private static final Pattern UNSTABLE_PART =
      Pattern.compile("pilotlight-\\p{XDigit}+-|\\d{8,}| \\(deleted\\)");

  private final int maxDepth;
  private final IdTable<Frame> methods = new IdTable<>(512);
  private final IdTable<Frame> lines = new IdTable<>(1024);
  private final IdTable<Frame> classes = new IdTable<>(128);
  private final IdTable<String> libraries = new IdTable<>(8);

  StackResolver(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  /** With a {@code classId} other than 0, that class becomes the leaf. */
  CallStack stack(Chunk chunk, int stackId, int classId) {
    Frames in = chunk.stack(stackId);
    if (in == null || in.depth == 0) {
      Frame marker = Frame.named(in == null ? "[unknown]" : "[no frames]");
      return classId == 0 ? CallStack.of(marker) : CallStack.of(type(chunk, classId), marker);
    }
    int leaves = classId == 0 ? 0 : 1;
    Frame[] frames = new Frame[leaves + in.depth];
    if (classId != 0) {
      frames[0] = type(chunk, classId);
    }
    for (int i = leaves; i < frames.length; i++) {
      in.next();
      long key = (long) in.methodId << 32 | in.line;
      Frame frame = lines.get(key);
      if (frame == null) {
        frame = method(chunk, in).atLine(in.line);
        lines.put(key, frame);
      }
      frames[i] = frame;
    }
    return CallStack.bounded(frames, leaves + maxDepth);
  }

  private Frame method(Chunk chunk, Frames in) {
    Frame frame = methods.get(in.methodId);
    if (frame == null) {
      Chunk.MethodInfo method = chunk.method(in.methodId);
      frame =
          in.isNative()
              ? nativeFrame(method.name(), library(chunk, method.classId()))
              : Frame.named(type(chunk, method.classId()).function() + "." + method.name());
      methods.put(in.methodId, frame);
    }
    return frame;
  }

  private Frame type(Chunk chunk, int classId) {
    Frame frame = classes.get(classId);
    if (frame == null) {
      frame = Frame.named(StableNames.ofClass(chunk.className(classId)));
      classes.put(classId, frame);
    }
    return frame;
  }

  private String library(Chunk chunk, int classId) {
    String name = libraries.get(classId);
    if (name == null) {
      name = libraryName(chunk.className(classId));
      libraries.put(classId, name);
    }
    return name;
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
}
