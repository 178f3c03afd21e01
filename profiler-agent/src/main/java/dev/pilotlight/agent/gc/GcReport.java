package dev.pilotlight.agent.gc;

import com.sun.management.GcInfo;
import javax.management.openmbean.CompositeData;

/** What the JVM says of one collection, with the time of its end on the wall clock. */
record GcReport(long endEpochMillis, String name, String action, String cause, CompositeData data) {
  GcInfo info() {
    return data instanceof GcInfo info ? info : GcInfo.from(data);
  }
}
