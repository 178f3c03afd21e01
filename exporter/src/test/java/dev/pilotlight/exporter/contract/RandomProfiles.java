package dev.pilotlight.exporter.contract;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import dev.pilotlight.exporter.model.SpanLink;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Profiles of every shape, from a seed. */
public final class RandomProfiles {
  public static final Map<String, String> RESOURCE =
      Map.of("service.name", "shop", "service.instance.id", "shop-1");

  private static final List<String> NAMES =
      List.of(
          "com.acme.Cart.total",
          "a.B.<init>",
          "int[]",
          "caf\u00e9.\ud83d\udd25",
          "lone\ud800",
          "lone\ud801",
          "std::vector<int>::push",
          "[unsampled]");

  private RandomProfiles() {}

  public static Profile of(long seed, int maxSamples, int maxDepth) {
    Random random = new Random(seed);
    Kind kind = List.of(Kind.CPU, Kind.WALL, Kind.ALLOC, Kind.LOCK).get(random.nextInt(4));
    Map<List<Object>, Sample> samples = new LinkedHashMap<>();
    for (int count = 1 + random.nextInt(maxSamples); count > 0; count--) {
      Frame[] frames = new Frame[1 + random.nextInt(maxDepth)];
      Arrays.setAll(
          frames,
          i ->
              Frame.of(
                  NAMES.get(random.nextInt(NAMES.size())) + random.nextInt(3),
                  random.nextBoolean() ? "" : "Cart.java",
                  random.nextInt(3)));
      CallStack stack = CallStack.of(frames);
      Labels labels =
          random.nextBoolean()
              ? Labels.NONE
              : Labels.NONE
                  .with("thread.pool", "pool" + random.nextInt(3))
                  .with("k" + random.nextInt(2), "v");
      SpanLink link =
          random.nextInt(4) > 0
              ? null
              : new SpanLink(
                  "%032x".formatted(1 + random.nextInt(5)),
                  "%016x".formatted(1 + random.nextInt(5)));
      long[] values =
          random.longs(kind.valueTypes().size(), 1, 1L << (1 + random.nextInt(36))).toArray();
      samples.put(Arrays.asList(stack, labels, link), new Sample(stack, labels, link, values));
    }
    return new Profile(
        kind,
        MILLISECONDS.toNanos(System.currentTimeMillis() - 10_000),
        10_000_000_000L,
        1 + random.nextInt(10_000),
        List.copyOf(samples.values()));
  }

  public static List<Frame> frames(CallStack stack) {
    return IntStream.range(0, stack.depth()).mapToObj(stack::frame).toList();
  }
}
