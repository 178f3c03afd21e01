package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.GcListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The agent hears of each collection once, by either route, and so do the application's listeners.
 */
class GcReportsTest {
  private static final String OPEN_DATA = "GarbageCollectionNotifInfoCompositeData";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"17, true", "21, true", "25, true", "17, false", "25, false"})
  void listenersComeAndGoAndAnotherAgentRedefinesTheBean(int jdk, boolean inTimeToHook)
      throws IOException {
    Path classes = folder.resolve("classes.log");
    Jvm jvm = Jvm.on(jdk).agentOf(GcListener.class, inTimeToHook ? "late" : "early");
    try (Sink sink = Sink.http();
        Child app =
            jvm.agent("start=blocking,window=1s")
                .flags("-XX:+UseG1GC", "-Xlog:class+load:file=" + classes)
                .sendingTo(sink)
                .start(GcListener.class)) {
      app.tell("alone");
      app.await("five collections", () -> fullCollections(sink) == 5);
      assertThat(Files.readString(classes).contains(OPEN_DATA)).isEqualTo(!inTimeToHook);
      app.tell("listen");
      app.text("listen");
      app.tell("alone-again");
      app.await("fifteen collections", () -> fullCollections(sink) >= 15);
      app.tell("end");
      assertThat(app.succeed().stderr()).isEmpty();
      assertThat(fullCollections(sink)).isEqualTo(15);
    }
  }

  @Test
  void switchingTheAgentOffAndOnLosesOnlyWhatCameBetween() throws IOException {
    Path settings = folder.resolve("settings.txt");
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(25)
                .agentOf(GcListener.class, "late")
                .agent("start=blocking,window=1s,settings.file=" + settings)
                .flags("-XX:+UseG1GC")
                .sendingTo(sink)
                .start(GcListener.class)) {
      app.tell("on");
      app.await("five collections", () -> fullCollections(sink) == 5);
      Files.writeString(settings, "enabled=false");
      app.await("the stop", () -> sink.metric("pilotlight.agent.sampling") == 0);
      app.tell("listen");
      app.text("listen");
      Files.delete(settings);
      app.await("the restart", () -> sink.metric("pilotlight.agent.sampling") == 1);
      app.tell("on-again");
      app.await("ten collections", () -> fullCollections(sink) >= 10);
      app.tell("end");
      app.succeed();
      assertThat(fullCollections(sink)).isEqualTo(10);
    }
  }

  private static double fullCollections(Sink sink) {
    return sink.metric("jvm.gc.duration.count", "end of major GC");
  }
}
