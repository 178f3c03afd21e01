package dev.pilotlight.agent.context;

import dev.pilotlight.agent.aggregate.SampleContext;
import dev.pilotlight.exporter.log.Log;
import dev.pilotlight.exporter.model.SpanLink;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a thread was working on. Making one costs nothing: the span is looked up later, by the
 * window thread, which then lets go of the application's objects.
 */
final class Activity implements SampleContext {

  private final Label[] labels;
  private @Nullable Object otelContext;
  private @Nullable Object openRoot;
  private @Nullable SpanLink link;
  private String endpoint = "";

  private Activity(@Nullable Object otelContext, Label[] labels) {
    this.otelContext = otelContext;
    this.labels = labels;
  }

  static @Nullable Activity of(@Nullable Object otelContext, Label[] labels) {
    return otelContext == null && labels.length == 0
        ? null
        : new Activity(otelContext, Activities.without(labels, null));
  }

  void resolve() {
    try {
      Object context = otelContext;
      otelContext = null;
      if (context != null) {
        findRoot(context);
      }
      String finalName = openRoot == null ? null : SdkSpans.finalName(openRoot);
      if (finalName != null) {
        endpoint = finalName;
        openRoot = null;
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      openRoot = null;
      Log.once(
          "samples are not linked to spans: this OpenTelemetry version is not understood ("
              + e
              + "); upgrade Pilotlight");
    }
  }

  private void findRoot(Object context) throws ReflectiveOperationException {
    Object span = OtelApi.spanIn(context);
    if (span == null || !OtelApi.isValid(span)) {
      return;
    }
    if (!OtelApi.isSampled(span)) {
      endpoint = UNSAMPLED;
      return;
    }
    openRoot = SdkSpans.rootOf(span);
    if (openRoot != null) {
      link = OtelApi.linkTo(openRoot);
      endpoint = UNFINISHED;
    }
  }

  @Override
  public @Nullable SpanLink link() {
    resolve();
    return link;
  }

  @Override
  public String endpoint() {
    resolve();
    return endpoint;
  }

  @Override
  public void forEachLabel(BiConsumer<String, String> action) {
    for (int i = labels.length - 1; i >= 0; i--) {
      action.accept(labels[i].key, labels[i].value);
    }
  }
}
