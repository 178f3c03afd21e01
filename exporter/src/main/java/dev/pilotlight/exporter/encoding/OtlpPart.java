package dev.pilotlight.exporter.encoding;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import java.util.Arrays;
import java.util.BitSet;

/**
 * As much of one profile as Pyroscope takes at once: one OTLP Profile message for each value type.
 *
 * <p>Pyroscope measures a profile after expanding it to pprof, where each sample repeats its stack.
 * The part keeps an upper bound of that size, which also bounds its size in OTLP.
 */
final class OtlpPart {
  private static final int MAX_SAMPLES = 16_000;

  /** Under 2 MiB by more than the largest single sample, which is about 700 KB. */
  private static final int FULL_BYTES = 1_300_000;

  private static final int BYTES_PER_SAMPLE = 64;
  private static final int BYTES_PER_LINK = 80;
  private static final int BYTES_PER_FRAME = 3;
  private static final int BYTES_PER_TABLE_ENTRY = 48;

  private final Profile profile;
  private final OtlpDictionary dictionary;
  private final Message[] byType;
  private final Message entry = new Message();
  private final Message list = new Message();
  private final BitSet countedLocations = new BitSet();
  private final BitSet countedAttributes = new BitSet();
  private int samples;
  private int boundBytes;

  OtlpPart(Profile profile, OtlpDictionary dictionary) {
    this.profile = profile;
    this.dictionary = dictionary;
    this.byType = new Message[profile.kind().valueTypes().size()];
    Arrays.setAll(byType, type -> new Message());
  }

  void add(Sample sample) {
    int stack = 0;
    int[] attributes = {};
    for (int type = 0; type < byType.length; type++) {
      if (sample.value(type) > 0) {
        if (stack == 0) {
          stack = dictionary.stack(sample.stack());
          attributes = dictionary.attributes(sample.labels());
          samples++;
          boundBytes += sizeBound(sample, dictionary.locationsOfStack(stack), attributes);
        }
        entry.number(1, stack);
        if (attributes.length > 0) {
          entry.message(2, list.elements(attributes));
        }
        entry
            .number(3, dictionary.link(sample.link()))
            .message(4, list.element(sample.value(type)));
        byType[type].message(2, entry);
      }
    }
  }

  private int sizeBound(Sample sample, int[] locations, int[] attributes) {
    int bytes = BYTES_PER_SAMPLE + BYTES_PER_FRAME * locations.length + 12 * attributes.length;
    for (int i = 0; i < locations.length; i++) {
      if (!countedLocations.get(locations[i])) {
        countedLocations.set(locations[i]);
        bytes += BYTES_PER_TABLE_ENTRY + sample.stack().frame(i).textBytes();
      }
    }
    for (int attribute : attributes) {
      if (!countedAttributes.get(attribute)) {
        countedAttributes.set(attribute);
        bytes += BYTES_PER_TABLE_ENTRY + Labels.MAX_KEY_BYTES + Labels.MAX_VALUE_BYTES;
      }
    }
    return sample.link() == null ? bytes : bytes + BYTES_PER_LINK;
  }

  boolean isFull() {
    return samples >= MAX_SAMPLES || boundBytes >= FULL_BYTES;
  }

  int samples() {
    return samples;
  }

  int boundBytes() {
    return boundBytes;
  }

  /** Adds the finished Profile messages to a ScopeProfiles message. */
  void finish(Message scope, int partNumber) {
    Symbols symbols = dictionary.symbols;
    for (int type = 0; type < byType.length; type++) {
      if (byType[type].size() > 0) {
        // Pyroscope's compaction keeps only one of several profiles with the same timestamp.
        byType[type]
            .message(1, symbols.valueType(profile.kind().valueTypes().get(type)))
            .fixed64(3, profile.startEpochNanos() + MILLISECONDS.toNanos(partNumber))
            .number(4, profile.durationNanos())
            .message(5, symbols.valueType(profile.kind().periodType()))
            .number(6, profile.period());
        scope.message(2, byType[type]);
      }
    }
  }
}
