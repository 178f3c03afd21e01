package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Three sites that allocate equal bytes, for so many seconds, after an idle spell of so many. */
public final class ThreeSizes {
  private static final int ROUND_BYTES = 8 << 20;
  private static final int HEADER_BYTES = 16;

  private static volatile long napMillis;

  private ThreeSizes() {}

  public static void main(String[] arguments) throws Exception {
    long end = System.nanoTime() + SECONDS.toNanos(Long.parseLong(arguments[0]));
    napMillis = SECONDS.toMillis(Long.parseLong(arguments[0]) - 1);
    // More threads later on make the wall interval adapt too.
    CompletableFuture<Long> napped = CompletableFuture.supplyAsync(ThreeSizes::crowd);
    long rounds = 0;
    for (; System.nanoTime() - end < 0; rounds++) {
      small();
      medium();
      large();
    }
    Work.truth("bytes", rounds * ROUND_BYTES);
    Work.truth("nap", napped.get());
  }

  private static long crowd() {
    LongAdder nanos = new LongAdder();
    List<Thread> threads =
        IntStream.range(0, 100)
            .mapToObj(i -> Work.start("crowd-" + i, () -> nanos.add(nap())))
            .toList();
    threads.forEach(thread -> Work.unchecked(thread::join).run());
    return nanos.sum();
  }

  private static long nap() throws InterruptedException {
    long start = System.nanoTime();
    Thread.sleep(napMillis);
    return System.nanoTime() - start;
  }

  private static void small() {
    for (int i = 0; i < ROUND_BYTES / 64; i++) {
      Work.sink = new byte[64 - HEADER_BYTES];
    }
  }

  private static void medium() {
    for (int i = 0; i < ROUND_BYTES / (512 << 10); i++) {
      Work.sink = new byte[(512 << 10) - HEADER_BYTES];
    }
  }

  private static void large() {
    Work.sink = new byte[ROUND_BYTES - HEADER_BYTES];
  }
}
