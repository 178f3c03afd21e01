package dev.pilotlight.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WithoutAgentTest {
  @Property(tries = 200, seed = "5")
  void framesAreThoseOfAThrowable(
      @ForAll @net.jqwik.api.constraints.IntRange(max = 200) int skip,
      @ForAll @net.jqwik.api.constraints.IntRange(max = 200) int max) {
    var both = Map.entry(StackSnapshot.capture(skip, max), new Throwable());
    StackTraceElement[] expected = both.getValue().getStackTrace();
    assertThat(both.getKey().frames())
        .isEqualTo(Stream.of(expected).skip(skip).limit(max).toList());
    assertThat(both.getKey().isTruncated()).isEqualTo(expected.length > skip + max);
  }

  @Test
  void theCallerIsFrameZero() {
    assertThat(StackSnapshot.capture(Integer.MAX_VALUE).frame(0).getMethodName())
        .isEqualTo("theCallerIsFrameZero");
    assertThat(StackSnapshot.capture(Integer.MAX_VALUE, Integer.MAX_VALUE).frames()).isEmpty();
  }

  @Test
  void badInputIsNamed() {
    assertThatThrownBy(() -> StackSnapshot.capture(-1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("maxFrames=-1");
    assertThatThrownBy(() -> StackSnapshot.capture(-2, 1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("skip=-2");
    for (String name : Arrays.asList("slow-query", "", "wall", "alloc_space", null)) {
      assertThatThrownBy(() -> Pilotlight.probe(name, "count"))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("'" + name + "'");
    }
  }

  @Test
  void theCensusHasPlatformThreads() {
    Thread self = Thread.currentThread();
    try (LabelScope scope = Pilotlight.label("tenant", null)) {
      Pilotlight.probe("retries", "count").record(1);
      ThreadCensus census = Pilotlight.census(thread -> thread == self, Duration.ofSeconds(1));
      assertThat(census.threadCount()).isEqualTo(1);
      assertThat(census.toString()).contains("1 platform, RUNNABLE", "theCensusHasPlatformThreads");
    }
  }
}
