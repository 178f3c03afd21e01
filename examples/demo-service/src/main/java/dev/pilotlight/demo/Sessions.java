package dev.pilotlight.demo;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The planted premature promotion: sessions outlive the young generation, and die soon after. */
final class Sessions {
  private static final int KEPT = 64;
  private static final int PAGES = 16;

  private final AtomicReferenceArray<byte[][]> recent = new AtomicReferenceArray<>(KEPT);
  private final AtomicLong opened = new AtomicLong();

  String open(String product) {
    long number = opened.incrementAndGet();
    recent.set((int) (number % KEPT), new byte[PAGES][8 << 10]);
    return "session " + number + " for " + product;
  }
}
