package dev.pilotlight.agent.gc;

import dev.pilotlight.agent.jvm.DiagnosticCommands;
import dev.pilotlight.agent.jvm.WorkFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;

/**
 * A GC log of our own, beside whatever the user's {@code -Xlog} writes. Its file has no name, and
 * is emptied as it is read. Owned by the window thread.
 */
final class GcLog implements Closeable {
  private static final int EMPTY_AT_BYTES = 256 << 10;

  /** Only if we fall far behind. What is skipped lowers the quality of the figures. */
  private static final int SKIP_AT_BYTES = 8 << 20;

  private final DiagnosticCommands commands;
  private final Path path;
  private final RandomAccessFile file;
  private final byte[] buffer = new byte[16 << 10];

  private long position;

  private GcLog(DiagnosticCommands commands, Path path, RandomAccessFile file) {
    this.commands = commands;
    this.path = path;
    this.file = file;
  }

  static GcLog open(DiagnosticCommands commands, WorkFiles files, String selection)
      throws IOException {
    // The JVM writes some lines inside pauses, where a stalled disk would stall the application.
    return files
        .preferringMemory()
        .use(
            "gc.log",
            path -> {
              String refusal =
                  commands.execute(command(path, selection) + " output_options=filecount=0");
              if (!refusal.isBlank()) {
                throw new IOException(refusal);
              }
              return new GcLog(commands, path, new RandomAccessFile(path.toFile(), "rw"));
            });
  }

  private static String command(Path path, String selection) {
    return "VM.log output=\"file=" + path + "\" what=\"" + selection + "\" decorators=timenanos";
  }

  /** Changes the level of some tags. Returns false if someone has switched all logging off. */
  boolean select(String selection) throws IOException {
    commands.execute(command(path, selection));
    if (!Files.exists(path)) {
      return true;
    }
    // Our output was gone, so the command has made a new one, with a name.
    commands.execute(command(path, "all=off"));
    Files.delete(path);
    return false;
  }

  /** Hands over each whole new line, with the time at which it was written. */
  void read(ObjLongConsumer<String> lines) throws IOException {
    long length = file.length();
    if (length - position > SKIP_AT_BYTES) {
      empty();
    }
    while (position < length) {
      file.seek(position);
      int end = file.read(buffer);
      while (end > 0 && buffer[end - 1] != '\n') {
        end--;
      }
      if (end <= 0) {
        break;
      }
      position += end;
      for (String text : new String(buffer, 0, end, StandardCharsets.ISO_8859_1).split("\n", 0)) {
        // "[123ns] text", with padding after the stamp when an earlier one was longer.
        int unit = text.indexOf("ns");
        int stampEnd = text.indexOf("] ");
        long nanos = text.startsWith("[") && stampEnd > unit ? Digits.before(text, unit) : -1;
        if (nanos >= 0) {
          lines.accept(text.substring(stampEnd + 2), nanos);
        }
      }
    }
    if (position > EMPTY_AT_BYTES && position == file.length()) {
      empty();
    }
  }

  /** The JVM appends, so it carries on from the new end. */
  private void empty() throws IOException {
    file.setLength(0);
    position = 0;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      select("all=off");
    }
  }
}
