package dev.pilotlight.workloads;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pilotlight.crowd.Crowd;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.management.ObjectName;
import jdk.test.whitebox.WhiteBox;

/**
 * A heap with a known truth: what it allocates, what stays alive, and, by asking HotSpot where each
 * object is when it is let go, what was promoted. System properties set the sizes, in MiB, and the
 * rates, in MiB a second.
 */
public final class HeapChurn {
  private static final int OBJECT_BYTES = 512;
  private static final int RETAINED_BYTES = 8192;
  private static final int PER_MIB = (1 << 20) / OBJECT_BYTES;
  private static final int CHECK_ONE_IN = 8;

  private static final Object[] RETAINED =
      new Object[Integer.getInteger("retained", 0) * ((1 << 20) / RETAINED_BYTES)];
  private static final Object[] RING = new Object[Integer.getInteger("ring", 1) * PER_MIB];
  private static final List<Object> LEAKED = new ArrayList<>();
  private static final Random RANDOM = new Random(1);
  private static long made;
  private static long discarded;
  private static long promotedBytes;

  private HeapChurn() {}

  public static void main(String[] arguments) throws Exception {

    Arrays.setAll(RETAINED, i -> new byte[RETAINED_BYTES - 16]);
    middleAged(RING.length);
    if (Integer.getInteger("crowd") != null) {
      Crowd.gather(Integer.getInteger("crowd"));
      for (int i = 0; i < 2; i++) {
        Work.start(
            "contention",
            () -> {
              while (true) {
                synchronized (RANDOM) {
                  Thread.sleep(20);
                }
              }
            });
      }
    }
    Work.truth("loaded", System.currentTimeMillis());

    long start = System.nanoTime();
    boolean bursty = Boolean.getBoolean("bursty");
    for (int tick = 0; tick < 100 * Integer.getInteger("seconds"); tick++) {
      // Bursts change the mix of lifetimes as well as the rate.
      int load = !bursty ? 2 : tick % 150 < 50 ? 4 : 1;
      garbage(Integer.getInteger("garbage", 0) * PER_MIB / 100);
      middleAged(Integer.getInteger("middle", 0) * PER_MIB / 200 * load);
      if (LEAKED.size() < Integer.getInteger("leakUpTo", Integer.MAX_VALUE)) {
        leak(Integer.getInteger("leak", 0) * (1 << 20) / 100);
      }
      if (Boolean.getBoolean("humongous") && tick % 5 == 0) {
        Work.sink = new byte[2 << 20];
      }
      NANOSECONDS.sleep(start + MILLISECONDS.toNanos(10L * tick) - System.nanoTime());
    }
    Work.truth("seconds", (System.nanoTime() - start) / 1e9);
    // What this loop made is counted. What the JVM and the agent made, a percent or so, is asked
    // for.
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long others =
        LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum()
            - Work.allocatedBytes();
    Work.truth(
        "allocated",
        others + (long) RETAINED.length * RETAINED_BYTES + (made + discarded) * OBJECT_BYTES);
    if (Boolean.getBoolean("truth")) {
      tellTruth();
    }
  }

  private static void garbage(int objects) {
    discarded += objects;
    for (int i = 0; i < objects; i++) {
      Work.sink = new byte[OBJECT_BYTES - 16];
    }
  }

  private static void middleAged(int objects) {
    boolean random = Boolean.getBoolean("random");
    boolean check = Boolean.getBoolean("truth");
    for (int i = 0; i < objects; i++) {
      int slot =
          random && made >= RING.length ? RANDOM.nextInt(RING.length) : (int) (made % RING.length);
      if (check && slot % CHECK_ONE_IN == 0 && isOld(RING[slot])) {
        promotedBytes += CHECK_ONE_IN * OBJECT_BYTES;
      }
      RING[slot] = new byte[OBJECT_BYTES - 16];
      made++;
    }
  }

  private static void leak(int bytes) {
    if (bytes > 0) {
      LEAKED.add(new byte[bytes - 16]);
    }
  }

  private static boolean isOld(Object object) {
    return object != null
        && Boolean.getBoolean("generational")
        && WhiteBox.INSTANCE.isObjectInOldGen0(object);
  }

  /** Waits for an export to pass before it forces the collection that measures the live set. */
  private static void tellTruth() throws Exception {
    Thread.sleep(1_200);
    Work.truth(
        "promoted",
        promotedBytes
            + OBJECT_BYTES * Stream.of(RING).filter(HeapChurn::isOld).count()
            + RETAINED_BYTES * Stream.of(RETAINED).filter(HeapChurn::isOld).count());
    Work.truth("ended", System.currentTimeMillis());
    String histogram =
        (String)
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "gcClassHistogram",
                    new Object[] {new String[0]},
                    new String[] {String[].class.getName()});
    // A full collection may leave dead space in place, filled with arrays that the histogram
    // counts.
    Work.truth(
        "live",
        histogram
            .lines()
            .map(line -> line.strip().split(" +", 0))
            .filter(
                cells ->
                    cells[0].endsWith(":")
                        && !cells[3].equals("[I")
                        && !cells[3].contains("Filler"))
            .mapToLong(cells -> Long.parseLong(cells[2]))
            .sum());
  }
}
