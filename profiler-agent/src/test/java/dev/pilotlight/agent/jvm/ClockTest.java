package dev.pilotlight.agent.jvm;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Profile;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ClockTest {
  @Test
  void aStepOfTheWallClockMovesTheStartAndNotTheDuration() {
    AtomicLong nanos = new AtomicLong(5_000);
    AtomicLong wallSeconds = new AtomicLong(1_000);
    Window window =
        new Window(
            new Clock(nanos::get, () -> Instant.ofEpochSecond(wallSeconds.get())),
            new SampleCounts(),
            (thread, time) -> null);
    window.profile(Kind.WALL).add(CallStack.marker("m"), Labels.NONE, null, 0, 1);

    nanos.addAndGet(SECONDS.toNanos(10));
    wallSeconds.addAndGet(10 + 7_200);
    Profile profile = window.close(nanos.get()).profiles().get(0);

    assertThat(profile.durationNanos()).isEqualTo(SECONDS.toNanos(10));
    assertThat(profile.startEpochNanos()).isEqualTo(SECONDS.toNanos(1_000 + 7_200));
  }
}
