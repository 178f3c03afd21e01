package dev.pilotlight.agent.aggregate;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Labels samples with their thread's pool, read from the thread's name. Owned by the window thread.
 */
public final class ThreadPools {
  public static final String KEY = "thread.pool";

  private static final int MAX_POOLS = 64;
  private static final int MAX_REMEMBERED_NAMES = 4096;
  private static final Pattern ID =
      Pattern.compile(
          "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\b(?=[a-f]*\\d)[0-9a-f]{6,}\\b|(?<![\\p{L}\\d])\\d+");
  private static final Pattern ORDINAL = Pattern.compile("[-_#.:=@/ ]*[\\d\0]+$");

  private final BoundedValues pools = new BoundedValues(MAX_POOLS);
  private final Map<String, Labels> byThreadName = new HashMap<>();
  private final SampleCounts counts;
  private long nowNanos;

  ThreadPools(SampleCounts counts) {
    this.counts = counts;
  }

  /** {@code pool-3-thread-17} belongs to {@code pool-N-thread}. */
  public static String poolOf(String threadName) {
    String withoutIds = ID.matcher(Text.fit(threadName, Labels.MAX_VALUE_BYTES)).replaceAll("\0");
    String pool = ORDINAL.matcher(withoutIds).replaceFirst("").replace('\0', 'N').strip();
    return pool.isEmpty() ? "unnamed" : pool;
  }

  Labels labelsOf(String threadName) {
    Labels labels = byThreadName.get(threadName);
    if (labels == null) {
      if (byThreadName.size() >= MAX_REMEMBERED_NAMES) {
        byThreadName.clear();
      }
      labels = labelsOfPool(poolOf(threadName));
      byThreadName.put(threadName, labels);
    }
    return labels;
  }

  Labels labelsOfPool(String pool) {
    if (pools.admits(pool, nowNanos)) {
      return Labels.NONE.with(KEY, pool);
    }
    counts.folded.add("thread_pools", 1);
    return Labels.NONE.with(KEY, BoundedValues.OTHER);
  }

  /** Forgets the names now and then, so that pools in use are seen again and keep their places. */
  void advanceTo(long nanos) {
    if (nowNanos == 0 || nanos - nowNanos > MINUTES.toNanos(5)) {
      nowNanos = nanos;
      byThreadName.clear();
    }
  }
}
