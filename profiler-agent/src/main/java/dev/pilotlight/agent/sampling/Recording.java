package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.jfr.Chunk;
import dev.pilotlight.agent.jvm.WorkFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of the engine, from start to stop: an epoch. The only class that commands the engine to
 * record. Owned by the window thread.
 */
final class Recording implements Closeable {
  /** Past this the engine keeps no new stacks, and files their samples under one marker. */
  private static final long STACK_STORAGE_LIMIT_BYTES = 24 << 20;

  /** The storage grows in steps of 8 MB, so this is reached with one step to spare. */
  private static final long STACK_STORAGE_RESTART_BYTES = 16 << 20;

  private static final long FILE_RESTART_BYTES = 8 << 20;

  /**
   * No system information, properties, libraries, CPU load or heap summary. The engine's option to
   * buffer in memory is no use: after a dump it pads each chunk with zeros, as many as all earlier
   * events had bytes.
   */
  private static final String JFR_OPTIONS = "0x1f";

  /** Longer than any epoch. It bounds the file if our thread can no longer run. */
  private static final int ABANDONED_AFTER_SECONDS = 45 * 60;

  /** A larger read would pass through a native buffer as large, which malloc then keeps. */
  private static final int READ_BYTES = 64 << 10;

  private final Engine engine;
  private final RandomAccessFile file;
  private long readBytes;
  private long samplesCounted;
  private long skipsCounted;

  private long walkNanosCounted;
  private long walkNanosTaken;
  private long storageBytes;
  private boolean running = true;
  private boolean damaged;

  private Recording(Engine engine, RandomAccessFile file) {
    this.engine = engine;
    this.file = file;
  }

  static Recording start(Engine engine, WorkFiles files, String options) throws IOException {
    // The engine writes on the sampled thread, so a stalled disk would stall requests.
    return files
        .preferringMemory()
        .use(
            "recording.jfr",
            path -> {
              if (path.toFile().getUsableSpace() < 2 * FILE_RESTART_BYTES) {
                throw new IOException("less than 16 MiB is free");
              }
              RandomAccessFile file = new RandomAccessFile(path.toFile(), "r");
              try {
                engine.execute(
                    "start,jfropts="
                        + JFR_OPTIONS
                        + ",clock=monotonic,features=stats,chunktime=0,chunksize=1m,timeout="
                        + ABANDONED_AFTER_SECONDS
                        + ",memlimit="
                        + STACK_STORAGE_LIMIT_BYTES
                        + options
                        + ",file="
                        + path);
              } catch (IOException e) {
                file.close();
                engine.stopIfRunning(); // A full heap may have made us lose hold of the last
                // recording.
                throw e;
              }
              return new Recording(engine, file);
            });
  }

  /** Closes a chunk without stopping. */
  void dump() throws IOException {
    engine.execute("dump,jfr");
  }

  void stop() throws IOException {
    if (running) {
      running = false;
      engine.stopIfRunning();
    }
  }

  /** Counts what the engine took and skipped. Call it before the next recording starts. */
  void count(SampleCounts counts) throws IOException {
    Map<String, Long> counters = engine.counters();
    long samples = counters.getOrDefault("samples_total", 0L);
    long skips = counters.getOrDefault("samples_skipped_total", 0L);
    counts.taken.add("engine", samples - samplesCounted);
    counts.dropped.add("engine_busy", skips - skipsCounted);

    samplesCounted = samples;
    skipsCounted = skips;
    walkNanosCounted = counters.getOrDefault("stackwalk_ns_total", 0L);
    storageBytes =
        1024
            * (counters.getOrDefault("mem_calltracestorage_kb", 0L)
                + counters.getOrDefault("mem_classmap_kb", 0L));
  }

  /** What the engine has recorded, as of the last count. Idle wall samples are not among it. */
  long samplesKept() {
    return samplesCounted - skipsCounted;
  }

  /** How long the engine has walked stacks between the last call and the last count. */
  long takeWalkNanos() {
    long nanos = walkNanosCounted - walkNanosTaken;
    walkNanosTaken = walkNanosCounted;
    return nanos;
  }

  /** Whether a restart would give back a few MiB: the file, and the stacks that grow with it. */
  boolean hasGrown() throws IOException {
    return file.length() > FILE_RESTART_BYTES / 4;
  }

  /** Only a new recording frees the engine's storage and the file, or replaces a damaged file. */
  boolean needsRestart() throws IOException {
    // The engine's timeout runs on the wall clock, so a step of that stops it too.
    return damaged
        || !engine.isRunning()
        || storageBytes > STACK_STORAGE_RESTART_BYTES
        || file.length() > FILE_RESTART_BYTES;
  }

  /** Reads what a dump or a stop has just finished. */
  void read(Chunk.Reader reader) throws IOException {
    damaged = true;
    byte[] chunk = nextChunk();
    if (chunk == null) {
      throw Chunk.damaged();
    }
    for (; chunk != null; chunk = nextChunk()) {
      Chunk.read(chunk, reader);
    }
    damaged = false;
  }

  private byte @Nullable [] nextChunk() throws IOException {
    long unreadBytes = file.length() - readBytes;
    if (unreadBytes < Chunk.SIZE_OFFSET + Long.BYTES) {
      return null;
    }
    file.seek(readBytes + Chunk.SIZE_OFFSET);
    long size = file.readLong(); // An unfinished chunk claims a gigabyte.
    if (size <= 0 || size > unreadBytes) {
      return null;
    }
    file.seek(readBytes);
    readBytes += size; // First, so that a chunk that cannot be read is not tried for ever.
    byte[] chunk = new byte[(int) size];
    for (int at = 0; at < chunk.length; at += READ_BYTES) {
      file.readFully(chunk, at, Math.min(READ_BYTES, chunk.length - at));
    }
    return chunk;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      stop();
    }
  }
}
