package dev.pilotlight.agent.aggregate;

import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import dev.pilotlight.exporter.model.SpanLink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sums one kind's samples over a window, in bounded memory. Owned by the window thread. */
public final class ProfileBuilder {
  private static final CallStack TOO_MANY = CallStack.marker("[too many stacks]");

  /** A frame is a reference, so this is about 1% of a small heap, and 8 MB at most. */
  private static final long MAX_FRAMES =
      Math.min(2_000_000, Runtime.getRuntime().maxMemory() / 400);

  /** What an entry costs beside its frames, counted in frames. */
  private static final int ENTRY_COST = 40;

  /** Links multiply the samples, so only the heaviest keep theirs. */
  private static final int MAX_LINKED = 2_000;

  private final Kind kind;
  private final SampleCounts counts;
  private final Map<Total, Total> totals = new HashMap<>();
  private long frames;
  private long linkedFrames;
  private long period = 1;

  ProfileBuilder(Kind kind, SampleCounts counts) {
    this.kind = kind;
    this.counts = counts;
  }

  public void period(long newPeriod) {
    period = newPeriod;
  }

  /** A kind with one value type takes it from {@code amount}. */
  public void add(
      CallStack stack, Labels labels, @Nullable SpanLink link, double count, double amount) {
    totalOf(stack, labels, link).add(count, amount);
  }

  /** One without a link stays in the profile, so the caller may keep it. */
  Total totalOf(CallStack stack, Labels labels, @Nullable SpanLink link) {
    Total key = new Total(stack, labels, link);
    Total total = totals.get(key);
    if (total == null) {
      if (link != null && linkedFrames > MAX_FRAMES / 2) {
        keepHeaviestLinks(MAX_LINKED / 2, MAX_FRAMES / 4);
      }
      if (link == null && frames > MAX_FRAMES) {
        key = new Total(TOO_MANY, Labels.NONE, null);
        key.isOverflow = true;
      }
      total = totals.computeIfAbsent(key, this::admit);
    }
    return total;
  }

  /**
   * Multiplies every value so far, by a factor that may depend on a sample's amount for each count.
   */
  public void scale(DoubleUnaryOperator factorByMean) {
    for (Total total : totals.keySet()) {
      double factor = factorByMean.applyAsDouble(total.amount / total.count);
      total.count *= factor;
      total.amount *= factor;
    }
  }

  /** The amount so far in the samples whose amount for each count passes a test. */
  public double amountWhere(DoublePredicate mean) {
    return totals.keySet().stream()
        .filter(total -> mean.test(total.amount / total.count))
        .mapToDouble(total -> total.amount)
        .sum();
  }

  private Total admit(Total total) {
    if (total.link == null) {
      frames += total.cost();
    } else {
      linkedFrames += total.cost();
    }
    return total;
  }

  private void keepHeaviestLinks(int maxLinks, long maxFrames) {
    List<Total> linked = new ArrayList<>();
    for (Total total : totals.keySet()) {
      if (total.link != null) {
        linked.add(total);
      }
    }
    linked.sort(Comparator.comparingDouble((Total total) -> total.amount).reversed());
    linkedFrames = 0;
    for (int rank = 0; rank < linked.size(); rank++) {
      Total total = linked.get(rank);
      if (rank < maxLinks && linkedFrames < maxFrames) {
        linkedFrames += total.cost();
      } else {
        totals.remove(total);
        counts.folded.add("links", 1);
        add(total.stack, total.labels, null, total.count, total.amount);
      }
    }
  }

  Profile build(long startEpochNanos, long durationNanos) {
    if (linkedFrames > (long) MAX_LINKED * ENTRY_COST) {
      keepHeaviestLinks(MAX_LINKED, Long.MAX_VALUE);
    }
    List<Sample> samples = new ArrayList<>(totals.size());
    // Each rounding's error is carried into the next, so that the totals stay right.
    double countCarry = 0;
    double amountCarry = 0;
    for (Total total : totals.keySet()) {
      long count = Math.round(total.count + countCarry);
      long amount = Math.round(total.amount + amountCarry);
      countCarry += total.count - (double) count;
      amountCarry += total.amount - (double) amount;
      if (kind.valueTypes().size() == 2) {
        samples.add(new Sample(total.stack, total.labels, total.link, count, amount));
      } else if (amount > 0) {
        samples.add(new Sample(total.stack, total.labels, total.link, amount));
      }
    }
    return kind.isState()
        ? new Profile(kind, startEpochNanos + durationNanos, 0, period, samples)
        : new Profile(kind, startEpochNanos, durationNanos, period, samples);
  }

  /** Its own key in the map: the sums take no part in equality. */
  final class Total {
    final CallStack stack;
    final Labels labels;
    final @Nullable SpanLink link;
    boolean isOverflow;
    double count;
    double amount;

    Total(CallStack stack, Labels labels, @Nullable SpanLink link) {
      this.stack = stack;
      this.labels = labels;
      this.link = link;
    }

    void add(double moreCount, double moreAmount) {
      if (isOverflow) {
        counts.folded.add("stacks", 1);
      }
      count += moreCount;
      amount += moreAmount;
    }

    int cost() {
      return stack.depth() + ENTRY_COST;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Total that
          && stack.equals(that.stack)
          && labels.equals(that.labels)
          && Objects.equals(link, that.link);
    }

    @Override
    public int hashCode() {
      return (stack.hashCode() * 31 + labels.hashCode()) * 31 + Objects.hashCode(link);
    }
  }
}
