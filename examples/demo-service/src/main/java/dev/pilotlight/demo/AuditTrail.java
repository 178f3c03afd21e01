package dev.pilotlight.demo;

import java.util.ArrayList;
import java.util.List;

/** The planted leak: about a megabyte a second of records that nothing ever removes. */
final class AuditTrail {
  /** Only so that a demo left running does not end in an OutOfMemoryError. */
  private static final int MAX_RECORDS = 30_000;

  private final List<byte[]> records = new ArrayList<>();

  synchronized String remember(String event) {
    if (records.size() == MAX_RECORDS) {
      records.clear();
    }
    records.add(new byte[8 << 10]);
    return ", audited " + event;
  }
}
