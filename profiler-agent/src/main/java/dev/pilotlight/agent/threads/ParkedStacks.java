package dev.pilotlight.agent.threads;

import dev.pilotlight.agent.hotspot.Fingerprints;
import dev.pilotlight.agent.hotspot.ParkedFingerprints;
import dev.pilotlight.agent.hotspot.SelfCheck;
import dev.pilotlight.agent.jvm.Host;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The stacks of unmounted virtual threads, for one full census. The JDK takes 5 us to give one, and
 * most are alike, so threads with one fingerprint share a stack once several have confirmed it.
 * Some are still checked after that. Owned by the census's worker.
 */
final class ParkedStacks {
  private static final int CONFIRMATIONS = 3;
  private static final int CHECK_ONE_IN = 128;
  private static final int MAX_FINGERPRINTS = 10_000;

  /** A small census is not worth the self-check. */
  private static final int THREADS_BEFORE_TRYING = 2_000;

  private static final class Known {
    List<StackTraceElement> frames = List.of();
    int confirmations;
  }

  private final Map<Long, Known> byFingerprint = new HashMap<>();
  private final Host host;
  private boolean usable;
  private long threads;

  ParkedStacks(Host host) {
    this.host = host;
  }

  List<StackTraceElement> of(Thread thread) {
    boolean check = ++threads % CHECK_ONE_IN == 0;
    if (check && !usable && threads > THREADS_BEFORE_TRYING) {
      usable = SelfCheck.hasPassed(host);
    }
    long fingerprint = usable ? ParkedFingerprints.of(thread) : Fingerprints.UNKNOWN;
    Known known = byFingerprint.get(fingerprint);
    if (known != null && known.confirmations >= CONFIRMATIONS && !check) {
      return known.frames;
    }
    List<StackTraceElement> frames = Arrays.asList(thread.getStackTrace());
    if (fingerprint != Fingerprints.UNKNOWN
        && fingerprint == ParkedFingerprints.of(thread)
        && (known != null || byFingerprint.size() < MAX_FINGERPRINTS)) {
      known = byFingerprint.computeIfAbsent(fingerprint, key -> new Known());
      // One disagreement, and the fingerprint is never trusted again.
      known.confirmations =
          known.confirmations == 0 || known.frames.equals(frames)
              ? known.confirmations + 1
              : Integer.MIN_VALUE;
      known.frames = frames;
    }
    return frames;
  }
}
