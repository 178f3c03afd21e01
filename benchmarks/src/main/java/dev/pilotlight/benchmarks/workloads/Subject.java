package dev.pilotlight.benchmarks.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.management.ThreadMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The JVM under measurement. It takes steps on a schedule, and answers a line with its counters.
 */
public final class Subject {
  /** How the names of the workloads' threads start. */
  public static final Pattern APPLICATION_THREAD =
      Pattern.compile(
          "work|main|java|pool-|ForkJoinPool|VirtualThread|http-nio|Catalina|Hikari|container-");

  private static final long MAX_LATE_NANOS = MILLISECONDS.toNanos(500);

  private Subject() {}

  /**
   * Takes the workload, a folder, the time of the first step, and the nanoseconds between steps.
   */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Runnable step = Workload.valueOf(arguments[0]).prepare(Path.of(arguments[1]));
    AtomicLong dueNanos = new AtomicLong(Long.parseLong(arguments[2]));
    AtomicLong skipped = new AtomicLong();
    long periodNanos = Long.parseLong(arguments[3]);

    new Thread(
            () -> {
              while (true) {
                LockSupport.parkNanos(dueNanos.get() - System.nanoTime());
                step.run();

                dueNanos.addAndGet(periodNanos);
                // Catching up would be a burst, after which an adaptive interval is too wide.
                while (periodNanos > 0 && System.nanoTime() - dueNanos.get() > MAX_LATE_NANOS) {
                  dueNanos.addAndGet(periodNanos);
                  skipped.incrementAndGet();
                }
              }
            },
            "work")
        .start();

    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String name = questions.readLine(); name != null; name = questions.readLine()) {
      long[] others =
          Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
              .filter(
                  thread ->
                      thread != null
                          && !APPLICATION_THREAD.matcher(thread.getThreadName()).lookingAt())
              .mapToLong(ThreadInfo::getThreadId)
              .toArray();
      System.out.println(name + ".skipped=" + skipped);
      System.out.println(
          name + ".garbage=" + LongStream.of(threads.getThreadAllocatedBytes(others)).sum());
      System.out.println(name + ".allocated=" + threads.getTotalThreadAllocatedBytes());
    }
  }
}
