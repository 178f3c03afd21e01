package dev.pilotlight.agent.aggregate;

import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Turns contexts into labels, within caps, since each combination is a series. Owned by the window
 * thread.
 */
final class ContextLabels {
  private static final String ENDPOINT = "endpoint";
  private static final int MAX_ENDPOINTS = 100;
  private static final int MAX_KEYS = 16;
  private static final int MAX_KEYS_PER_SAMPLE = 3;
  private static final int MAX_VALUES_PER_KEY = 50;
  private static final int MAX_COMBINATIONS = 1_000;
  private static final int MAX_REMEMBERED = 4_096;
  private static final Pattern OURS =
      Pattern.compile("endpoint|service[._].*|thread[._](pool|state|kind)|(span|trace)[._]id|__.*");

  private final SampleCounts counts;
  private final BoundedValues endpoints = new BoundedValues(MAX_ENDPOINTS);
  private final BoundedValues combinations = new BoundedValues(MAX_COMBINATIONS);
  private final Map<String, BoundedValues> valuesByKey = new HashMap<>();
  private final Map<List<Object>, Labels> remembered = new HashMap<>();

  ContextLabels(SampleCounts counts) {
    this.counts = counts;
  }

  Labels addTo(Labels pool, SampleContext context, long nowNanos) {
    Map<String, String> given = new LinkedHashMap<>();
    context.forEachLabel(given::putIfAbsent);
    String endpoint = context.endpoint();
    if (remembered.size() > MAX_REMEMBERED) {
      forget();
    }
    return remembered.computeIfAbsent(
        List.of(pool, endpoint, given), key -> bounded(pool, endpoint, given, nowNanos));
  }

  private Labels bounded(Labels pool, String endpoint, Map<String, String> given, long nowNanos) {
    // The markers must stay visible, whatever else has filled the cap.
    Labels base =
        endpoint.isEmpty()
                || endpoint.equals(SampleContext.UNFINISHED)
                || endpoint.equals(SampleContext.UNSAMPLED)
            ? pool.with(ENDPOINT, endpoint)
            : pool.with(ENDPOINT, admitted(endpoints, endpoint, "endpoints", nowNanos));
    Labels labels = base;
    Labels folded = base;
    int kept = 0;
    for (Map.Entry<String, String> label : given.entrySet()) {
      String key = Text.fit(label.getKey(), Labels.MAX_KEY_BYTES);
      if (OURS.matcher(key).matches()
          || kept == MAX_KEYS_PER_SAMPLE
          || (valuesByKey.size() == MAX_KEYS && !valuesByKey.containsKey(key))) {
        counts.folded.add("label_keys", 1);
        continue;
      }
      kept++;
      BoundedValues values =
          valuesByKey.computeIfAbsent(key, unused -> new BoundedValues(MAX_VALUES_PER_KEY));
      labels = labels.with(key, admitted(values, label.getValue(), "label_values", nowNanos));
      folded = folded.with(key, BoundedValues.OTHER);
    }
    if (kept == 0 || combinations.admits(labels.toString(), nowNanos)) {
      return labels;
    }
    counts.folded.add("label_values", 1);
    return folded;
  }

  private String admitted(BoundedValues values, String value, String reason, long nowNanos) {
    String fitted = Text.fit(value, Labels.MAX_VALUE_BYTES);
    if (values.admits(fitted, nowNanos)) {
      return fitted;
    }
    counts.folded.add(reason, 1);
    return BoundedValues.OTHER;
  }

  void forget() {
    remembered.clear();
  }
}
