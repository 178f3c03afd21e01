package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Project;
import dev.pilotlight.workloads.Busy;
import dev.pilotlight.workloads.Ending;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever it is put, the application runs, and one line names what does not work. */
class HostileEnvironmentTest {
  @TempDir Path folder;

  private static String mount(String options, Object... folders) {
    return Stream.of(folders)
        .map(path -> "mount -t tmpfs -o " + options + " none " + path)
        .collect(Collectors.joining(" && "));
  }

  /**
   * Runs an application to its end, and checks that it is untouched, and what the agent said and
   * sent.
   */
  private static void assertRuns(Jvm jvm, String line, boolean samples, boolean gcMetrics)
      throws IOException {
    try (Sink sink = Sink.http();
        Child app = jvm.sendingTo(sink).start(Ending.class, 1_000, "exit")) {
      assertThat(app.exitCode()).as(app.toString()).isEqualTo(3);
      assertThat(app.stdout()).matches("ended=\\d+\n");
      assertThat(app.stderr()).matches(line.isEmpty() ? "" : "\\[pilotlight\\] " + line + "\n");
      assertThat(sink.total("samples", "Busy.work") > 0).as("samples").isEqualTo(samples);
      assertThat(sink.metric("pilotlight.gc.allocated") > 0).as("GC metrics").isEqualTo(gcMetrics);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ro, Read-only file system",
    "noexec, failed to map segment",
    "size=64k, No space left"
  })
  void noUsableFolder(String options, String cause) throws IOException {
    Jvm jvm =
        Jvm.on(25)
            .afterMounting(mount(options, folder, "/dev/shm", "/var/tmp"))
            .agent("")
            .flags("-Djava.io.tmpdir=" + folder);
    assertRuns(
        jvm,
        "no stack sampling: cannot load the native library .*" + cause + ".*; set work.dir .*",
        false,
        true);
  }

  @Test
  void aNoexecTempFolderIsPassedOver() throws IOException {
    assertRuns(
        Jvm.on(17)
            .afterMounting(mount("noexec", folder) + " && " + mount("exec", "/var/tmp"))
            .agent("")
            .flags("-Djava.io.tmpdir=" + folder),
        "",
        true,
        true);
  }

  @Test
  void aFullOutputFolder() throws IOException {
    Jvm jvm =
        Jvm.on(21)
            .afterMounting(
                mount("size=4k", folder) + " && head -c 4096 /dev/zero >" + folder + "/full")
            .agent("output.dir=" + folder);
    assertRuns(jvm, "cannot write to output.dir \\(No space left on device\\).*", true, true);
  }

  @Test
  void aCorruptNativeLibrary() throws IOException {
    Path jar = Files.copy(Project.AGENT, folder.resolve("agent.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      for (String platform : List.of("linux-x64", "linux-arm64", "macos")) {
        Path library = zip.getPath("pilotlight", platform, "libasyncProfiler.so.data");
        Files.write(library, Arrays.copyOf(Files.readAllBytes(library), 100_000));
      }
    }
    assertRuns(
        Jvm.on(17).flags("-javaagent:" + jar),
        "no stack sampling: .* is damaged; copy the jar again",
        false,
        true);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  void anOldJava(int jdk) throws IOException {
    Files.writeString(
        folder.resolve("Old.java"),
        "class Old { public static void main(String[] a) { System.out.print(\"hello\"); } }");
    Child.output(Tools.java(jdk).resolveSibling("javac"), folder.resolve("Old.java"));
    assertThat(Child.output(Tools.java(jdk), Project.agentFlag(""), "-cp", folder, "Old"))
        .matches(
            "hello\\[pilotlight\\] not started: this is Java (1.8|11); run on Java 17 or later\n");
  }

  /** No such JVM is to be had, so an earlier agent changes what this one says of itself. */
  @ParameterizedTest
  @CsvSource({
    "java.vm.name, Eclipse OpenJ9 VM, is not HotSpot",
    "java.specification.version, 99, newer than"
  })
  void anUnknownJvm(String property, String value, String cause) throws IOException {
    assertRuns(
        Jvm.on(17).agentOf(Disguise.class, property + "=" + value).agent(""),
        "no stack sampling: .*" + cause + ".*",
        false,
        true);
  }

  public static final class Disguise {
    private Disguise() {}

    public static void premain(String property) {
      System.setProperty(property.split("=", 2)[0], property.split("=", 2)[1]);
    }
  }

  @Test
  void anImageWithOnlyTheBaseModule() throws IOException {
    Child.output(
        Tools.java(21).resolveSibling("jlink"),
        "--add-modules",
        "java.base,java.instrument",
        "--output",
        folder.resolve("image"));
    assertRuns(
        new Jvm(folder.resolve("image/bin/java")).agent(""),
        "no GC or JVM metrics.* lacks the module jdk.management.*",
        true,
        false);
  }

  @ParameterizedTest
  @MethodSource(Tools.JDKS)
  void theJdksToolsAreSkipped(int jdk) throws IOException {
    for (String tool : List.of("jcmd", "keytool", "jar")) {
      // A wrong setting would be reported by an agent that started.
      try (Child child =
          new Child(
                  List.of(Tools.java(jdk).resolveSibling(tool).toString(), "-h"),
                  Map.of(
                      "JAVA_TOOL_OPTIONS",
                      Project.agentFlag("start=blocking,wrong=1,output.dir=" + folder)))
              .succeed()) {
        assertThat(child.stderr())
            .contains("Picked up JAVA_TOOL_OPTIONS")
            .doesNotContain("[pilotlight]");
      }
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void jvmsShareFoldersAndCleanUpAfterAKilledOne() throws IOException {
    Path work = Files.createDirectory(folder.resolve("work"));
    Files.setLastModifiedTime(
        Files.createFile(work.resolve("pilotlight-0123456789abcdef-recording.jfr")),
        FileTime.fromMillis(0));
    String settings =
        "window=1s,start=blocking,work.dir=" + work + ",output.dir=" + folder.resolve("out");
    try (Child killed = Jvm.on(17).agent(settings).start(Busy.class, 0);
        Child other = Jvm.on(25).agent(settings).start(Busy.class, 1_500).succeed()) {
      killed.text("started");
      try (Stream<Path> descriptors =
          Files.list(Path.of("/proc/" + killed.process().pid() + "/fd"))) {
        for (Path descriptor :
            descriptors
                .filter(
                    path ->
                        target(path).contains("-recording.jfr") || target(path).contains("-gc.log"))
                .toList()) {
          assertThat(target(descriptor)).endsWith("(deleted)");
          assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(descriptor)))
              .isEqualTo("rw-------");
        }
      }
      killed.process().destroyForcibly().onExit().join();
      assertThat(work).isEmptyDirectory();
      assertThat(killed.stderr() + other.stderr()).isEmpty();
      assertThat(folder.resolve("out").toFile().list())
          .anyMatch(name -> name.endsWith(killed.process().pid() + ".pb.gz"))
          .anyMatch(name -> name.endsWith(other.process().pid() + ".pb.gz"));
    }
  }

  static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  @Test
  void listedTwice() throws IOException {
    assertRuns(
        Jvm.on(21)
            .agent("")
            .flags("-javaagent:" + Files.copy(Project.AGENT, folder.resolve("copy.jar"))),
        "listed twice.*",
        true,
        true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void besidePyroscope(boolean oursFirst) throws IOException {
    List<String> agents = List.of(Project.agentFlag(""), "-javaagent:" + Project.PYROSCOPE);
    try (Sink theirs = Sink.http();
        Sink ours = Sink.http();
        Child app =
            Jvm.on(17)
                .flags(
                    agents.get(oursFirst ? 0 : 1),
                    agents.get(oursFirst ? 1 : 0),
                    "-Dpyroscope.application.name=test",
                    "-Dpyroscope.upload.interval=1s",
                    "-Dpyroscope.server.address=" + theirs.url())
                .sendingTo(ours)
                .start(Busy.class, 0)) {
      app.await("uploads from both", () -> theirs.requestCount() > 0 && !ours.points().isEmpty());
      app.tell("stop");
      assertThat(app.succeed().stderr())
          .containsOnlyOnce("[pilotlight]")
          .contains("no stack sampling: another profiler is in this JVM (Pyroscope's agent)");
      assertThat(ours.samples("samples")).isEmpty();
      assertThat(ours.metric("pilotlight.gc.allocated")).isPositive();
    }
  }

  static Path unpackEngine(Path folder) throws IOException {
    Path library = folder.resolve("libasyncProfiler.so");
    try (FileSystem zip = FileSystems.newFileSystem(Project.AGENT)) {
      Files.copy(
          zip.getPath(
              "pilotlight",
              System.getProperty("os.arch").equals("amd64") ? "linux-x64" : "linux-arm64",
              "libasyncProfiler.so.data"),
          library);
    }
    return library;
  }

  @Test
  void besideAnotherAsyncProfilerLoadedBeforeOrAfterUs() throws IOException {
    Path library = unpackEngine(folder);
    String options = "start,event=ctimer,quiet,file=" + folder.resolve("theirs.collapsed");
    assertRuns(
        Jvm.on(17).agent("").flags("-agentpath:" + library + "=" + options),
        "no stack sampling: another profiler .*libasyncProfiler.so.*",
        false,
        true);
    assertThat(folder.resolve("theirs.collapsed")).content().contains("Busy.work");

    try (Sink sink = Sink.http();
        Child app = Jvm.on(17).agent("window=1s").sendingTo(sink).start(Busy.class, 0)) {
      app.await("samples", () -> sink.total("samples") > 0);
      Child.output(
          Tools.java(17).resolveSibling("jcmd"),
          app.process().pid(),
          "JVMTI.agent_load",
          library,
          "\"" + options + "\"");
      app.await("us step aside", () -> sink.metric("pilotlight.agent.sampling") == 0);
      app.tell("end");
      assertThat(app.succeed().stderr()).contains("another profiler");
    }
  }
}
