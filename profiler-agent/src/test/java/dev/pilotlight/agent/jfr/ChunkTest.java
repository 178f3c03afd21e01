package dev.pilotlight.agent.jfr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import one.jfr.JfrReader;
import one.jfr.MethodRef;
import one.jfr.StackTrace;
import one.jfr.event.AllocationSample;
import one.jfr.event.ContendedLock;
import one.jfr.event.Event;
import one.jfr.event.ExecutionSample;
import one.jfr.event.LiveObject;
import one.profiler.AsyncProfiler;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads a real recording of every kind, beside the engine's general reader. */
class ChunkTest {
  private static final String THREAD_NAME = "caf\u00e9\ud83d\udd25";
  private static final List<Object> KEPT = new ArrayList<>();
  private static final List<byte[]> CHUNKS = new ArrayList<>();

  @BeforeAll
  static void record(@TempDir Path folder) throws IOException, InterruptedException {
    Path file = folder.resolve("all.jfr");
    AsyncProfiler engine = AsyncProfiler.getInstance();
    engine.execute(
        "start,event=itimer,interval=2ms,wall=5ms,alloc=16k,live,lock=0,clock=monotonic,file="
            + file);
    work();
    engine.execute("dump,jfr");
    work();
    engine.execute("stop");
    for (ByteBuffer rest = ByteBuffer.wrap(Files.readAllBytes(file)); rest.hasRemaining(); ) {
      byte[] chunk = new byte[(int) rest.getLong(rest.position() + Chunk.SIZE_OFFSET)];
      rest.get(chunk);
      CHUNKS.add(chunk);
    }
  }

  private static void work() throws InterruptedException {
    ReentrantLock lock = new ReentrantLock();
    Runnable job =
        () -> {
          for (int i = 0; i < 30; i++) {
            synchronized (KEPT) {
              KEPT.add(IntStream.range(0, 20_000).mapToObj(Integer::toString).toList().get(i));
              KEPT.add(new byte[100_000]);
            }
            lock.lock();
            try {
              LockSupport.parkNanos(MILLISECONDS.toNanos(3));
            } finally {
              lock.unlock();
            }
          }
        };
    Thread other = new Thread(job, THREAD_NAME);
    other.start();
    job.run();
    other.join();
  }

  @Test
  void everySampleAndFrameIsReadAsTheEnginesReaderReadsIt() throws IOException {
    Set<Events.Type> types = EnumSet.noneOf(Events.Type.class);
    Set<String> threadNames = new HashSet<>();
    for (byte[] bytes : CHUNKS) {
      JfrReader reader = new JfrReader(ByteBuffer.wrap(bytes));
      Chunk.read(
          bytes,
          chunk -> {
            Events ours = chunk.events();
            Set<Integer> stacks = new HashSet<>();
            for (Event theirs : inOrder(reader)) {
              assertThat(ours.next()).isTrue();
              assertThat(List.of(ours.type(), ours.nanos, ours.amount))
                  .isEqualTo(typeTimeAndAmount(reader, theirs, ours));
              assertThat(List.of(ours.threadId, ours.stackId, ours.classId))
                  .containsExactly(theirs.tid, theirs.stackTraceId, (int) theirs.classId());
              assertThat(chunk.thread(ours.threadId).javaId())
                  .isEqualTo(reader.javaThreads.get(theirs.tid));
              if (stacks.add(ours.stackId)) {
                assertSameFrames(chunk, reader, ours.stackId);
              }
              types.add(ours.type());
              threadNames.add(chunk.thread(ours.threadId).name());
            }
            assertThat(ours.next()).isFalse();
          });
    }
    assertThat(CHUNKS).hasSize(2);
    assertThat(types).containsExactly(Events.Type.values());
    assertThat(threadNames).contains("main", THREAD_NAME);
  }

  private static List<Event> inOrder(JfrReader reader) throws IOException {
    List<Event> events = new ArrayList<>();
    for (Event event = reader.readEvent(); event != null; event = reader.readEvent()) {
      if (event instanceof ExecutionSample
          || event.classId() != 0
          || event instanceof ContendedLock) {
        events.add(event);
      }
    }
    return events;
  }

  private static List<Object> typeTimeAndAmount(JfrReader reader, Event event, Events ours) {
    if (event instanceof ExecutionSample sample) {
      String state = reader.getEnumValue("jdk.types.ThreadState", sample.threadState);
      assertThat(ours.wasSleeping()).isEqualTo(state.equals("STATE_SLEEPING"));
      return List.of(
          state.equals("STATE_DEFAULT") ? Events.Type.CPU : Events.Type.WALL,
          event.time,
          (long) sample.samples);
    }
    if (event instanceof LiveObject object) {
      return List.of(Events.Type.SURVIVOR, object.allocationTime, object.allocationSize);
    }
    return event instanceof AllocationSample sample
        ? List.of(Events.Type.ALLOCATION, event.time, sample.allocationSize)
        : List.of(Events.Type.LOCK, event.time, ((ContendedLock) event).duration);
  }

  private static void assertSameFrames(Chunk chunk, JfrReader reader, int stackId) {
    StackTrace trace = reader.stackTraces.get(stackId);
    Frames frames = chunk.stack(stackId);
    assertThat(frames.depth).isEqualTo(trace.methods.length);
    for (int i = 0; i < frames.depth; i++) {
      frames.next();
      MethodRef theirs = reader.methods.get(trace.methods[i]);
      Chunk.MethodInfo ours = chunk.method(frames.methodId);
      String type = reader.getEnumValue("jdk.types.FrameType", trace.types[i]);
      assertThat(
              List.of(chunk.className(ours.classId()), ours.name(), frames.line, frames.isNative()))
          .isEqualTo(
              List.of(
                  new String(reader.symbols.get(reader.classes.get(theirs.cls).name), UTF_8),
                  new String(reader.symbols.get(theirs.name), UTF_8),
                  trace.locations[i] >>> 16,
                  Set.of("Native", "C++", "Kernel").contains(type)));
    }
  }

  /** The engine carries on after a write that a full disk cut short. */
  @Test
  void aChunkThatLacksItsEndSaysWhy() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      byte[] cut = Arrays.copyOf(CHUNKS.get(0), random.nextInt(CHUNKS.get(0).length));
      assertThatThrownBy(() -> Chunk.read(cut, chunk -> {}))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("disk under work.dir full");
    }
  }
}
