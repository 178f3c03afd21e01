package dev.pilotlight.exporter.model;

import org.jspecify.annotations.Nullable;

/** The total for one stack, set of labels and link. Immutable. */
public final class Sample {
  private final CallStack stack;
  private final Labels labels;
  private final @Nullable SpanLink link;
  private final long[] values;

  /** Takes ownership of {@code values}, which run parallel to the kind's value types. */
  public Sample(CallStack stack, Labels labels, @Nullable SpanLink link, long... values) {
    this.stack = stack;
    this.labels = labels;
    this.link = link;
    this.values = values;
  }

  public CallStack stack() {
    return stack;
  }

  public Labels labels() {
    return labels;
  }

  public @Nullable SpanLink link() {
    return link;
  }

  public long value(int typeIndex) {
    return values[typeIndex];
  }
}
