package dev.pilotlight.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** The planted contention: one lock for all products, held while the warehouse answers. */
final class Inventory {
  private static final long WAREHOUSE_NANOS = MILLISECONDS.toNanos(5);

  private final Map<String, Integer> reserved = new HashMap<>();

  synchronized String reserve(String product) {
    LockSupport.parkNanos(WAREHOUSE_NANOS);
    return product + " x" + reserved.merge(product, 1, Integer::sum);
  }
}
