package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Certificates;
import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.Busy;
import dev.pilotlight.workloads.Ending;
import dev.pilotlight.workloads.FullHeap;
import dev.pilotlight.workloads.LateConfiguration;
import dev.pilotlight.workloads.Work;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The application keeps its own behaviour, and the agent comes back from whatever happens to it.
 */
class GoodGuestTest {
  @ParameterizedTest
  @CsvSource({"17, +", "21, +", "25, +", "25, -"})
  void onlyOurOwnCodeIsKeptFromC2AndOnlyWhereThereIsC1(int jdk, String tiered) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("start=blocking")
                .flags("-XX:" + tiered + "TieredCompilation")
                .sendingTo(sink)
                .start(Busy.class, 0)) {
      app.text("started");
      List<String> patterns =
          Child.output(
                  Tools.java(jdk).resolveSibling("jcmd"),
                  app.process().pid(),
                  "Compiler.directives_print")
              .lines()
              .filter(line -> line.contains("matching:"))
              .flatMap(line -> Stream.of(line.replace("matching:", "").strip().split(", ", 0)))
              .filter(pattern -> !pattern.equals("*.*"))
              .toList();
      assertThat(patterns).allMatch(pattern -> pattern.startsWith("dev/pilotlight/"));
      assertThat(patterns.isEmpty()).isEqualTo(tiered.equals("-"));
      assertThat(app.stdout() + app.stderr()).isEqualTo("started=true\n");
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Tools.JDKS)
  void theApplicationMayConfigureTheJdkLate(int jdk) throws Exception {
    Certificates ours = new Certificates();
    Certificates theirs = new Certificates();
    KeyStore trustStore = KeyStore.getInstance("PKCS12");
    trustStore.load(null, null);
    trustStore.setCertificateEntry("theirs", theirs.authority.certificate());
    try (OutputStream out = Files.newOutputStream(folder.resolve("trust.p12"))) {
      trustStore.store(out, "changeit".toCharArray());
    }
    // Profiles go to a server that the JVM's default trust store must reject, and metrics get
    // through.
    try (Sink untrusted = Sink.secure("http/protobuf", ours::serve);
        Sink sink = Sink.http();
        Sink partner = Sink.secure("http/protobuf", theirs::serve);
        Child app =
            Jvm.on(jdk)
                .agent("window=1s")
                .sendingTo(sink)
                .variable("OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT", untrusted.url())
                .withTestLibraries()
                .start(
                    LateConfiguration.class,
                    folder.resolve("trust.p12"),
                    partner.url().concat("/"))) {
      app.await("exports", () -> sink.metric("pilotlight.agent.exports", "profiles", "failed") > 0);
      assertThat(listeningSockets(app)).isEmpty();
      app.tell("go");
      assertThat(app.succeed().stdout())
          .contains(
              "commonPool=9",
              "logManager=OwnLogManager",
              "mbeans=own",
              "tls=200",
              "activeThreads=1")
          .doesNotContain("true");
      assertThat(app.stderr()).contains("TLS failed").doesNotContain("WARNING");
    }
  }

  private static List<String> listeningSockets(Child app) throws IOException {
    Path process = Path.of("/proc/" + app.process().pid());
    List<String> listening = new ArrayList<>();
    for (Path table :
        Stream.of("net/tcp", "net/tcp6").map(process::resolve).filter(Files::exists).toList()) {
      Files.readAllLines(table).stream()
          .map(line -> line.strip().split(" +", 0))
          .filter(cells -> cells[3].equals("0A"))
          .forEach(cells -> listening.add("socket:[" + cells[9] + "]"));
    }
    assertThat(listening).as("the test's own servers").isNotEmpty();
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      return descriptors.map(HostileEnvironmentTest::target).filter(listening::contains).toList();
    }
  }

  @ParameterizedTest
  @CsvSource({"17, return, 0", "21, exit, 3", "25, SIGTERM, 143"})
  void aSilentCollectorDelaysTheExitByAtMostTwoSeconds(int jdk, String ending, int code)
      throws IOException {
    try (Sink sink = Sink.http()) {
      sink.refuseWith(
          () -> new MockResponse.Builder().onResponseStart(SocketEffect.Stall.INSTANCE).build());
      try (Child app =
          Jvm.on(jdk)
              .agent("window=1s")
              .sendingTo(sink)
              .start(Ending.class, ending.equals("SIGTERM") ? 600_000 : 2_000, ending)) {
        app.await("a request", () -> !sink.profileRequests().isEmpty());
        double endedNanos = ending.equals("SIGTERM") ? System.nanoTime() : app.number("ended");
        assertThat(ending.equals("SIGTERM") ? app.terminate() : app.exitCode()).isEqualTo(code);
        System.out.printf(
            "exit by %s took %.2f s%n", ending, (System.nanoTime() - endedNanos) / 1e9);
        assertThat((System.nanoTime() - endedNanos) / 1e9).isLessThan(2.0);
        assertThat(app.stderr()).contains("not delivered");
      }
    }
  }

  @Test
  void runsThatEndAtRandomMomentsNeitherHangNorCrash() throws IOException {
    Random random = new Random(7);
    try (Sink sink = Sink.http()) {
      for (int run = 0; run < Integer.getInteger("exits", 30); run++) {
        String ending = List.of("return", "exit", "halt").get(random.nextInt(3));
        int millis = run == 0 ? 0 : random.nextInt(run % 3 == 0 ? 1_500 : 400);
        try (Child app =
            Jvm.on(List.of(17, 21, 25).get(random.nextInt(3)))
                .agent("window=1s")
                .sendingTo(sink)
                .start(Ending.class, millis, ending)) {
          assertThat(app.exitCode())
              .as("run %d: %s", run, app)
              .isEqualTo(ending.equals("return") ? 0 : 3);
          assertThat(app.stderr()).doesNotContain("failed", "not started");
          assertThat((System.nanoTime() - app.number("ended")) / 1e9)
              .isLessThan(millis == 0 ? 0.5 : 2.5);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void profilingResumesAfterAFullHeapOf64MbAndADeletedWorkFolder(int jdk) throws IOException {
    Path work = Files.createDirectory(folder.resolve("work"));
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(jdk)
                .agent("window=1s,work.dir=" + work)
                .flags("-Xmx64m", "-XX:+UseSerialGC")
                .sendingTo(sink)
                .start(FullHeap.class)) {
      app.await("metrics", () -> sink.metric("pilotlight.agent.exports", "metrics", "sent") > 0);
      work.toFile().delete();
      app.tell("fill the heap");
      app.text("recovered");
      double pauses = sink.metric("pilotlight.gc.pause.time");
      app.await(
          "profiles and metrics again",
          () ->
              sink.total("samples", ".afterwards") > 2e9
                  && sink.total("alloc_space", ".afterwards") > 0
                  && sink.metric("pilotlight.gc.pause.time") > pauses);
      app.tell("end");
      // Our own message is optional, since a full heap may have no room for it.
      assertThat(app.succeed().stderr()).doesNotContain("Exception in thread", "\tat ");
    }
  }

  /** The cgroup's files are the test's own, mounted in place of the kernel's. */
  @Test
  void samplingPausesWhileTheContainerIsShortOfMemory() throws IOException {
    Files.writeString(folder.resolve("memory.max"), (512 << 20) + "\n");
    Files.writeString(folder.resolve("memory.stat"), "anon 1\ninactive_file " + (10 << 20) + "\n");
    IntConsumer use =
        megabytes ->
            Work.unchecked(
                    () ->
                        Files.move(
                            Files.writeString(folder.resolve("new"), (megabytes << 20) + "\n"),
                            folder.resolve("memory.current"),
                            StandardCopyOption.ATOMIC_MOVE))
                .run();
    use.accept(470);
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(21)
                .afterMounting("mount --bind " + folder + " /sys/fs/cgroup")
                .agent("window=1s")
                .flags("-XX:-UseContainerSupport")
                .sendingTo(sink)
                .start(Busy.class, 0)) {
      app.await("the pause", () -> app.stderr().contains("sampling is paused"));
      assertThat(Path.of("/proc/" + app.process().pid() + "/maps"))
          .content()
          .doesNotContain("asyncProfiler");
      for (int megabytes : new int[] {300, 510, 300}) {
        use.accept(megabytes);
        app.await(
            "a change",
            () -> sink.metric("pilotlight.agent.sampling") == (megabytes == 300 ? 1 : 0));
      }
      assertThat(app.stderr()).contains("sampling resumes");
    }
  }

  @Test
  void aSettingsFileRetunesAndStopsARunningAgent() throws IOException {
    Path file = folder.resolve("pilotlight.properties");
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(25)
                .agent("window=1s,cpu.interval=20ms,settings.file=" + file)
                .sendingTo(sink)
                .start(Busy.class, 0)) {
      LongConsumer awaitInterval =
          millis ->
              app.await(
                  millis + " ms",
                  () ->
                      sink.latest("samples").stream()
                          .anyMatch(sample -> sample.period() == millis * 1_000_000));
      awaitInterval.accept(20);
      Files.writeString(file, "\ufeff# Ops\r\n\r\n CPU.Interval = 5 ms \r\n");
      awaitInterval.accept(5);
      Files.writeString(file, "enabled: false");
      Path descriptors = Path.of("/proc/" + app.process().pid() + "/fd");
      app.await(
          "the stop",
          () ->
              Stream.of(descriptors.toFile().listFiles())
                  .noneMatch(
                      link ->
                          HostileEnvironmentTest.target(link.toPath())
                              .matches(".*(recording.jfr|gc.log).*")));
      Files.delete(file);
      awaitInterval.accept(20);
      assertThat(app.stderr()).isEmpty();
    }
  }
}
