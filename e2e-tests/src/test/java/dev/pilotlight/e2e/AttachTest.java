package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import dev.pilotlight.workloads.Busy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AttachTest {
  private static Child attach(long pid, String settings, Sink sink) throws IOException {
    return Jvm.on(17)
        .sendingTo(sink)
        .startJar(Project.CLI, "attach", pid, "--agent", Project.AGENT, "--settings", settings);
  }

  @Test
  void attachingAgainRetunesAndStops() throws IOException {
    try (Sink sink = Sink.http();
        Child app = Jvm.on(21).start(Busy.class, 0)) {
      app.text("started");
      for (long millis : new long[] {20, 5}) {
        attach(app.process().pid(), "window=1s,cpu.interval=" + millis + "ms", sink)
            .succeed()
            .close();
        app.await(
            millis + " ms",
            () ->
                sink.latest("samples").stream()
                    .anyMatch(sample -> sample.period() == millis * 1_000_000));
      }
      attach(app.process().pid(), "enabled=false", sink).succeed().close();
      app.await("the stop", () -> sink.metric("pilotlight.agent.sampling") == 0);
      assertThat(app.stderr()).doesNotContain("[pilotlight]");
    }
  }

  @Test
  void aProcessThatIsNoJvmIsNotSignalled() throws IOException {
    try (Sink sink = Sink.http();
        Child other = new Child(List.of("sleep", "60"), Map.of());
        Child cli = attach(other.process().pid(), "", sink)) {
      assertThat(cli.exitCode()).isEqualTo(2);
      assertThat(cli.stderr()).contains("is not a running JVM");
      assertThat(other.process().isAlive()).isTrue();
    }
  }
}
