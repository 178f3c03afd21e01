package dev.pilotlight.agent.hotspot;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.pilotlight.agent.jvm.Host;
import dev.pilotlight.agent.jvm.Internals;
import dev.pilotlight.exporter.log.Log;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Decides whether {@link Fingerprints} may be used in this JVM. */
public final class SelfCheck {
  private static final Set<Integer> TESTED_JDKS = Set.of(17, 21, 25);
  private static final int FRAMES = 8;
  private static final int PATHS = 8;
  private static final int AGREEMENTS_NEEDED = 200;
  private static final int MAX_ROUNDS = 200;

  private static final AtomicBoolean STARTED = new AtomicBoolean();
  private static volatile boolean passed;

  private final Map<Long, List<StackTraceElement>> seen = new HashMap<>();
  private int agreements;

  private SelfCheck() {}

  /**
   * The first call starts the check on another thread. It takes a moment, mostly waiting for the
   * JIT.
   */
  public static boolean hasPassed(Host host) {
    if (STARTED.compareAndSet(false, true)) {
      host.threads().create("self-check", () -> passed = passes(host.internals())).start();
    }
    return passed;
  }

  private static boolean passes(Internals internals) {
    try {
      if (!isTested()) {
        return false;
      }
      internals.open("java.lang.Thread");
      internals.instrumentation().addTransformer(new CodeEpoch(), true);
      Runnable hidden = () -> {};
      return Layout.ANCHOR_SP == 0
          && Layout.ANCHOR_PC == Layout.WORD
          && Layout.isHidden(Layout.method(hidden.getClass(), "run"))
          && !Layout.isHidden(Layout.method(SelfCheck.class, "passes"))
          && new SelfCheck().agreesWithThrowable();
    } catch (Throwable e) {
      Log.once("stack snapshots take the safe path: the self-check failed with " + e);
      return false;
    }
  }

  private static boolean isTested() {
    HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return TESTED_JDKS.contains(Runtime.version().feature())
        && System.getProperty("os.name").equals("Linux")
        && System.getProperty("os.arch").equals("amd64")
        && System.getProperty("java.vm.name", "")
            .matches("(OpenJDK|Java HotSpot\\(TM\\)) 64-Bit Server VM")
        && !Boolean.getBoolean("jdk.internal.vm.ci.enabled")
        && Boolean.parseBoolean(vm.getVMOption("UsePerfData").getValue());
  }

  private boolean agreesWithThrowable() throws Throwable {
    for (int round = 0; round < MAX_ROUNDS && agreements < AGREEMENTS_NEEDED; round++) {
      boolean compiled = Fingerprints.prepare();
      for (int i = 0; i < 256; i++) {
        if (compiled) {
          descend(i % PATHS, 3);
        } else {
          Fingerprints.ofCaller(1);
        }
      }
      Thread.sleep(compiled ? 0 : 5 + round);
    }
    return agreements >= AGREEMENTS_NEEDED && new HashSet<>(seen.values()).size() == PATHS;
  }

  /** Each path gives other line numbers. */
  private int descend(int path, int depth) throws Throwable {
    if (depth == 0) {
      compare();
      return 0;
    }
    if (path % 2 == 0) {
      return descend(path / 2, depth - 1);
    }
    return 1 + descend(path / 2, depth - 1);
  }

  private void compare() throws Throwable {
    long fingerprint = Fingerprints.ofCaller(FRAMES);
    List<StackTraceElement> frames =
        Stream.of(new Throwable().getStackTrace()).limit(FRAMES).toList();
    List<StackTraceElement> before =
        fingerprint == Fingerprints.UNKNOWN ? null : seen.putIfAbsent(fingerprint, frames);
    if (before != null && !before.equals(frames)) {
      throw new IllegalStateException("two stacks with one fingerprint");
    }
    agreements += before == null ? 0 : 1;
  }
}
