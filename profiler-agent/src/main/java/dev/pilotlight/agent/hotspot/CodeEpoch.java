package dev.pilotlight.agent.hotspot;

import java.lang.instrument.ClassFileTransformer;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts the events after which the JVM may put another method at a method's address. It raises
 * each count before it frees anything.
 */
final class CodeEpoch implements ClassFileTransformer {
  private static final ClassLoadingMXBean CLASSES = ManagementFactory.getClassLoadingMXBean();
  private static final AtomicLong REDEFINITIONS = new AtomicLong();

  /** Negative under {@code -XX:-UsePerfData}. */
  static long unloadings() {
    return CLASSES.getUnloadedClassCount();
  }

  static long redefinitions() {
    return REDEFINITIONS.get();
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      ClassLoader loader,
      String name,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] bytes) {
    if (redefined != null) {
      REDEFINITIONS.incrementAndGet();
    }
    return null;
  }
}
