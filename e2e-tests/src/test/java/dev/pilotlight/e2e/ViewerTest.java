package dev.pilotlight.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import dev.pilotlight.e2e.support.Json;
import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.exporter.encoding.PprofEncoder;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import dev.pilotlight.harness.Child;
import dev.pilotlight.harness.Chromium;
import dev.pilotlight.harness.Project;
import dev.pilotlight.workloads.Busy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewerTest {
  private static final String MARKUP = "</script><img src=x onerror=console.error(1)>";

  @TempDir Path folder;

  private static String address(Child child) {
    child.await("the address", () -> child.stdout().contains("/\n"));
    return child.stdout().replaceFirst("(?s).*?(http://\\S+/).*", "$1");
  }

  private static String hottest(Chromium browser, String tab) {
    browser
        .page
        .locator("nav")
        .getByText(tab, new com.microsoft.playwright.Locator.GetByTextOptions().setExact(true))
        .click();
    browser.awaitFlameGraph();
    return browser.page.locator("#methods td").first().textContent();
  }

  private static void drag(Page page, double from, double to) {
    BoundingBox box = page.locator("#timeline .u-over").boundingBox();
    page.mouse().move(box.x + from * box.width, box.y + 20);
    page.mouse().down();
    page.mouse()
        .move(
            box.x + to * box.width,
            box.y + 20,
            new com.microsoft.playwright.Mouse.MoveOptions().setSteps(4));
    page.mouse().up();
  }

  @Test
  void theDemosFourProblemsCanBeFoundOnThePage() throws IOException {
    try (Chromium browser = new Chromium(Tools.program("chromium"));
        Child demo =
            new Child(
                List.of(
                    Project.ROOT.resolve("scripts/demo").toString(),
                    "--no-build",
                    "--seconds",
                    "75"),
                Map.of())) {
      Page page = browser.page;
      page.navigate(address(demo) + "?view=memory");
      demo.await(
          "the leak",
          () -> {
            LockSupport.parkNanos(SECONDS.toNanos(2));
            page.click("#refresh");
            return page.textContent("#findings").contains("The live set grows");
          });
      assertThat(page.locator("#findings li").allTextContents())
          .anyMatch(
              finding ->
                  finding.matches(
                      "The live set grows .*; the heap is full in .* comes from"
                          + " .*AuditTrail.remember."))
          .anyMatch(
              finding ->
                  finding.matches(
                      ".*promotion is premature; most of it comes from .*Sessions.open."));
      screenshot(page, "memory");
      assertThat(hottest(browser, "Locks")).isEqualTo("Inventory.reserve");
      assertThat(hottest(browser, "CPU")).isEqualTo("Catalog.editDistance");
      screenshot(page, "cpu");

      page.selectOption("#pool", "shop-worker");
      browser.awaitFlameGraph();
      page.fill("#search", "editDistance");
      assertThat(page.textContent("#matched")).matches("Matches [4-9]\\d.*");
      page.frameLocator("#flame")
          .locator("#canvas")
          .click(new com.microsoft.playwright.Locator.ClickOptions().setPosition(400, 16 * 4 + 8));
      assertThat(page.url()).contains("zoom=4.", "pool=shop-worker", "search=editDistance");

      drag(page, 0.1, 0.4);
      page.click("#compare");
      browser.awaitFlameGraph();
      drag(page, 0.6, 0.9);
      browser.awaitFlameGraph();
      page.reload();
      browser.awaitFlameGraph();
      assertThat(page.textContent("#headings")).contains("Baseline");
      assertThat(page.inputValue("#pool")).isEqualTo("shop-worker");
      screenshot(page, "comparison");
      assertThat(browser.errors).isEmpty();

      assertThat(demo.succeed().stdout())
          .contains(
              "Catalog.editDistance",
              "Inventory.reserve",
              "was promoted",
              "The live set is",
              "target/demo");
    }
    assertReportAgreesWithPprof(Project.ROOT.resolve("target/demo"));
  }

  private static void screenshot(Page page, String name) {
    page.screenshot(
        new Page.ScreenshotOptions()
            .setPath(Project.ROOT.resolve("e2e-tests/target/screenshots/" + name + ".png")));
  }

  private static void assertReportAgreesWithPprof(Path files) throws IOException {
    for (String[] kind :
        new String[][] {
          {"cpu", "cpu", "ns"},
          {"alloc", "alloc_space", "B"},
          {"lock", "delay", "ns"},
          {"heap", "inuse_space", "B"}
        }) {
      assertSameTotal(
          kind[1],
          kind[2],
          (Object[]) files.toFile().listFiles((parent, name) -> name.startsWith(kind[0] + "-")));
    }
  }

  private static void assertSameTotal(String type, String unit, Object... files)
      throws IOException {
    String theirs =
        Child.output(
            Stream.concat(
                    Stream.of(
                        Tools.program("go"),
                        "tool",
                        "pprof",
                        "-top",
                        "-symbolize=none",
                        "-unit=" + unit,
                        "-sample_index=" + type),
                    Stream.of(files))
                .toArray());
    Json ours =
        Json.parse(
            Child.output(
                Stream.concat(
                        Stream.of(
                            Tools.java(17),
                            "-jar",
                            Project.CLI,
                            "report",
                            "--format=json",
                            "--type=" + type),
                        Stream.of(files))
                    .toArray()));
    assertThat(theirs)
        .containsPattern(" of " + ours.text("profiles.*.total") + "(" + unit + ")? total");
  }

  @Test
  void filesFromGoAndFromAsyncProfilerOpen() throws IOException {
    Files.writeString(
        folder.resolve("a.go"),
        "package a\n"
            + IntStream.range(0, 3_000)
                .mapToObj(i -> "func F" + i + "(x int) int { return x * " + i + " }\n")
                .collect(Collectors.joining()));
    Path library = HostileEnvironmentTest.unpackEngine(folder);
    Jvm.on(17)
        .flags(
            "-agentpath:" + library + "=start,event=ctimer,quiet,file=" + folder.resolve("a.jfr"))
        .start(Busy.class, 500)
        .succeed()
        .close();
    Path fromConverter = folder.resolve("a.pprof");
    Child.output(
        Tools.java(17),
        "-cp",
        Project.ROOT.resolve("e2e-tests/target/peers/jfr-converter.jar"),
        "one.convert.Main",
        "-o",
        "pprof",
        folder.resolve("a.jfr"),
        fromConverter);
    Path cpuOfGo = folder.resolve("cpu.pprof");
    Child.output(
        Tools.program("go"),
        "tool",
        "compile",
        "-cpuprofile",
        cpuOfGo,
        "-o",
        folder.resolve("a.o"),
        folder.resolve("a.go"));

    assertSameTotal("cpu", "ns", cpuOfGo);
    assertThat(Child.output(Tools.java(17), "-jar", Project.CLI, "report", fromConverter))
        .contains("Work");
  }

  private Path write(String name, Map<String, Integer> valueByFunction) throws IOException {
    List<Sample> samples =
        valueByFunction.entrySet().stream()
            .map(
                entry ->
                    new Sample(
                        CallStack.of(Frame.named(entry.getKey()), Frame.named("a.Main.main")),
                        Labels.NONE.with("thread.pool", MARKUP).with("endpoint", MARKUP),
                        null,
                        entry.getValue()))
            .toList();
    return Files.write(
        folder.resolve(name),
        PprofEncoder.encode(
            new Profile(Kind.CPU, 1_000_000_000, 1_000_000_000, 1, samples),
            Map.of("service.name", MARKUP)));
  }

  @Test
  void aBaselineSetsTheExitCode() throws IOException {
    Path before = write("before.pb", Map.of("a.B.parse", 50, "a.B.sort", 50));
    Path after = write("after.pb", Map.of("a.B.parse", 140, "a.B.sort", 60));
    for (int points : new int[] {19, 21}) {
      try (Child report =
          Jvm.on(17)
              .startJar(
                  Project.CLI, "report", after, "--baseline", before, "--threshold", points)) {
        assertThat(report.exitCode()).isEqualTo(points == 19 ? 1 : 0);
        assertThat(report.stdout()).containsPattern("50.0% +70.0% +\\+20.0 +a.B.parse");
      }
    }
    assertThat(
            Child.output(
                    Tools.java(17), "-jar", Project.CLI, "report", after, "--format", "collapsed")
                .lines())
        .containsExactlyInAnyOrder("a.Main.main;a.B.parse 140", "a.Main.main;a.B.sort 60");
    try (Child report =
        Jvm.on(17)
            .startJar(
                Project.CLI, "report", Files.writeString(folder.resolve("notes.pb"), "hello"))) {
      assertThat(report.exitCode()).isEqualTo(2);
      assertThat(report.stderr()).contains("notes.pb", "not a pprof profile");
    }
  }

  @Test
  void markupStaysTextAndBadInputIsRefused() throws IOException {
    Path file =
        write(
            "markup.pb",
            Map.of(
                MARKUP,
                5,
                "a".repeat(28) + "/script><script>console.error(2)",
                3,
                "a".repeat(28),
                1));
    Files.writeString(folder.resolve("broken.pb"), "hello");
    try (Chromium browser = new Chromium(Tools.program("chromium"));
        Child viewer = Jvm.on(21).startJar(Project.CLI, "view", "--port", 0, folder);
        Child idle = Jvm.on(21).startJar(Project.CLI, "view", "--port", 0)) {
      URI url = URI.create(address(viewer));
      String post = "POST /v1development/profiles HTTP/1.1\r\nContent-Length: 3\r\n";
      assertThat(
              exchange(
                  url, post + "Host: localhost\r\nContent-Type: application/x-protobuf\r\n\r\nabc"))
          .contains(" 400 ", "corrupt");
      assertThat(exchange(url, post + "Host: localhost\r\nContent-Type: text/plain\r\n\r\nabc"))
          .contains(" 415 ");
      assertThat(
              exchange(
                  url,
                  post
                      + "Host: localhost\r\n"
                      + "Origin: http://other.test\r\n"
                      + "Content-Type: application/x-protobuf\r\n\r\n"
                      + "abc"))
          .contains(" 403 ");
      assertThat(exchange(url, "GET /api/profile HTTP/1.1\r\nHost: other.test\r\n\r\n"))
          .contains(" 403 ");
      assertThat(
              exchange(
                  url,
                  "GET /flame HTTP/1.1\r\nHost: localhost\r\nSec-Fetch-Site: same-site\r\n\r\n"))
          .contains(" 403 ");
      assertThat(viewer.stderr()).contains("broken.pb");

      browser.page.navigate(url.toString());
      browser.awaitFlameGraph();
      assertThat(browser.page.locator("#methods td").first().textContent()).isEqualTo(MARKUP);
      assertThat(
              browser
                  .page
                  .locator("#service option, #pool option, #endpoint option")
                  .allTextContents())
          .containsOnly("all", MARKUP);

      browser.page.navigate(
          Files.writeString(
                  folder.resolve("page.html"),
                  Child.output(
                      Tools.java(17), "-jar", Project.CLI, "report", "--format=html", file))
              .toUri()
              .toString());
      assertThat(browser.page.evaluate("levels[2].map(frame => frame.title)"))
          .asInstanceOf(org.assertj.core.api.InstanceOfAssertFactories.LIST)
          .hasSize(3)
          .contains(MARKUP);

      browser.page.navigate(address(idle));
      assertThat(browser.page.waitForSelector("#flag").textContent())
          .contains("-javaagent:pilotlight-agent.jar");
      assertThat(browser.errors).isEmpty();
    }
  }

  private static String exchange(URI url, String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), url.getPort())) {
      socket
          .getOutputStream()
          .write(request.replaceFirst("\r\n", "\r\nConnection: close\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
