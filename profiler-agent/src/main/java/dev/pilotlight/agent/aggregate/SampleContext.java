package dev.pilotlight.agent.aggregate;

import dev.pilotlight.exporter.model.SpanLink;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a thread was working on. The window thread reads it, well after the sample was taken. */
public interface SampleContext {
  String UNFINISHED = "[unfinished]";
  String UNSAMPLED = "[unsampled trace]";

  /** The local root of the sampled trace, if any. */
  @Nullable SpanLink link();

  /**
   * The final name of that span, or a marker that says why there is none; empty outside a trace.
   */
  String endpoint();

  /** Hands over the user's labels, innermost first. */
  void forEachLabel(BiConsumer<String, String> action);
}
