package dev.pilotlight.benchmarks;

import dev.pilotlight.api.StackSnapshot;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.runner.RunnerException;

/**
 * A snapshot beside the JDK's two means. Each capture is at the end of its own path, through eight
 * levels of eight call sites. The time to get there, measured with no capture, is taken off.
 */
@State(Scope.Thread)
public class SnapshotBenchmark {
  private static final int STACKS = 1_000;
  private static final int LEVELS = 8;
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES);

  /** How the stack is captured. */
  public enum Means {
    NONE,
    THROWABLE,
    WALKER,
    SNAPSHOT
  }

  @Param("NONE")
  public Means means = Means.NONE;

  @Param("100")
  public int depth;

  @Param("35")
  public int bound;

  /** The same 1,000 paths again and again, or ever new ones. */
  @Param("true")
  public boolean seen;

  private final int[] paths = new Random(1).ints(STACKS).toArray();
  private int padding = -1;

  @Setup
  public void reset() {
    padding = -1;
  }

  @Benchmark
  @OperationsPerInvocation(STACKS)
  public void capture(Blackhole sink) {
    if (padding < 0) {
      padding = Math.max(0, depth - new Throwable().getStackTrace().length - LEVELS - 2);
    }
    pad(padding, sink);
  }

  private void pad(int frames, Blackhole sink) {
    if (frames > 0) {
      pad(frames - 1, sink);
      return;
    }
    for (int path : paths) {
      sink.consume(branch(seen ? path : ThreadLocalRandom.current().nextInt(), LEVELS));
    }
  }

  private Object branch(int path, int levels) {
    if (levels == 0) {
      return switch (means) {
        case NONE -> this;
        case THROWABLE -> new Throwable();
        case WALKER -> WALKER.walk(frames -> frames.limit(bound).toArray());
        case SNAPSHOT -> StackSnapshot.capture(bound);
      };
    }
    return switch (path & 7) {
      case 0 -> branch(path >> 3, levels - 1);
      case 1 -> branch((path - 1) >> 3, levels - 1);
      case 2 -> branch((path - 2) >> 3, levels - 1);
      case 3 -> branch((path - 3) >> 3, levels - 1);
      case 4 -> branch((path - 4) >> 3, levels - 1);
      case 5 -> branch((path - 5) >> 3, levels - 1);
      case 6 -> branch((path - 6) >> 3, levels - 1);
      default -> branch((path - 7) >> 3, levels - 1);
    };
  }

  static void run(Options options) throws IOException, RunnerException {
    System.out.println(
        "| JDK | Depth | Bound | Throwable | StackWalker | Snapshot, seen | Times faster than the"
            + " better | Snapshot, new | Times a Throwable |");
    try (ByteSink sink = new ByteSink()) {
      for (int jdk : options.jdks(17, 21, 25)) {
        Cells cells = new Cells(jdk, Profiler.PILOTLIGHT.flags(sink));
        double toSeen = cells.nanos(Means.NONE, 20, 1, true);
        double toNew = cells.nanos(Means.NONE, 20, 1, false);
        for (int depth : options.isQuick() ? List.of(100) : List.of(20, 100, 500)) {
          double throwable = cells.nanos(Means.THROWABLE, depth, 1, true) - toSeen;
          double newThrowable = cells.nanos(Means.THROWABLE, depth, 1, false) - toNew;
          for (int bound : options.isQuick() ? List.of(35) : List.of(1, 8, 35)) {
            double walker = cells.nanos(Means.WALKER, depth, bound, true) - toSeen;
            double hit = cells.nanos(Means.SNAPSHOT, depth, bound, true) - toSeen;
            double miss = cells.nanos(Means.SNAPSHOT, depth, bound, false) - toNew;
            System.out.printf(
                Locale.ROOT,
                "| %d | %d | %d | %.0f | %.0f | %.0f | %.1f | %.0f | %.2f |%n",
                jdk,
                depth,
                bound,
                throwable,
                walker,
                hit,
                Math.min(throwable, walker) / hit,
                miss,
                miss / newThrowable);
          }
        }
      }
    }
  }

  private record Cells(int jdk, List<String> flags) {
    double nanos(Means means, int depth, int bound, boolean seen) throws RunnerException {
      return Jmh.nanos(
          Jmh.options(
                  jdk, flags, SnapshotBenchmark.class, "capture", means == Means.SNAPSHOT ? 4 : 1)
              .param("means", means.name())
              .param("depth", String.valueOf(depth))
              .param("bound", String.valueOf(bound))
              .param("seen", String.valueOf(seen)));
    }
  }
}
