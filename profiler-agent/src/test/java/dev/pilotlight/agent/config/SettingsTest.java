package dev.pilotlight.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.exporter.delivery.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private final List<String> warnings = new ArrayList<>();

  private Environment variables(String... namesAndValues) {
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      variables.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return new Environment(Map.of(), variables, warnings::add);
  }

  @Test
  void argumentsBeatPropertiesWhichBeatVariables() {
    Environment environment =
        new Environment(
            Map.of("pilotlight.window", "2s", "pilotlight.stack.depth", "2"),
            Map.of(
                "PILOTLIGHT_WINDOW",
                "3s",
                "PILOTLIGHT_STACK_DEPTH",
                "3",
                "PILOTLIGHT_CPU_INTERVAL",
                "3ms",
                "PILOTLIGHT_COLLECTOR_SERVICE_HOST",
                "x",
                "PILOTLIGHT_PORT_4317_TCP",
                "x"),
            warnings::add);
    Settings settings = Settings.read("window=1s", "", environment);
    assertThat(settings.get(Setting.WINDOW_NANOS)).isEqualTo(1_000_000_000L);
    assertThat(settings.get(Setting.STACK_DEPTH)).isEqualTo(2);
    assertThat(settings.get(Setting.CPU_INTERVAL_NANOS)).contains(3_000_000L);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "profiles=cpu,wall,alloc.interval=512k",
        " Profiles = CPU , Wall , ALLOC_INTERVAL = 512 KiB ,",
        "pilotlight.alloc-interval='0.5MB'\r\n,profiles=\"wall,cpu\""
      })
  void settingsAsPeopleTypeThem(String arguments) {
    Settings settings = Settings.read(arguments, "", variables());
    assertThat(settings.get(Setting.PROFILES)).containsExactlyInAnyOrder("cpu", "wall");
    assertThat(settings.get(Setting.ALLOC_INTERVAL_BYTES)).contains(524_288L);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "window=5",
        "window=500ms",
        "window=-5s",
        "window=99999999999999999999s",
        "window=5 parsecs"
      })
  void aWrongValueIsNamedAndTheDefaultIsUsed(String arguments) {
    assertThat(Settings.read(arguments, "", variables()).get(Setting.WINDOW_NANOS))
        .isEqualTo(10_000_000_000L);
    assertThat(warnings)
        .containsExactly(arguments + " is ignored: it accepts a time from 1s to 10m; using 10s");
  }

  @Test
  void theDocsListEverySettingWithItsDefault() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("project.root"), "docs/configuration.md"))
            .split("## Where to send", 2)[0];
    List<String> documented =
        Pattern.compile("(?m)^\\| `([a-z.]+)` \\| `?(.*?)`? \\|")
            .matcher(page)
            .results()
            .map(row -> row.group(1) + "=" + row.group(2))
            .toList();
    assertThat(documented)
        .isEqualTo(
            Setting.byName().values().stream()
                .map(
                    setting ->
                        setting.name
                            + "="
                            + (setting.defaultText.isEmpty() ? "none" : setting.defaultText))
                .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "http://collector:4318, http/protobuf, http://collector:4318/v1development/profiles",
    "' HTTPS://my_host/otlp/?a=b ', HTTP/protobuf, HTTPS://my_host/otlp/v1development/profiles?a=b",
    "collector:4317, grpc, https://collector:4317/v1development/profiles",
    "'', grpc, http://localhost:4317/v1development/profiles"
  })
  void theGeneralEndpointIsABase(String endpoint, String protocol, String url) {
    OtelSettings otel =
        new OtelSettings(
            variables(
                "OTEL_EXPORTER_OTLP_ENDPOINT", endpoint, "OTEL_EXPORTER_OTLP_PROTOCOL", protocol));
    assertThat(otel.destination(Signal.PROFILES, true).orElseThrow().url()).hasToString(url);
    assertThat(warnings).isEmpty();
  }

  @Test
  void filesAloneSendNothing() {
    assertThat(new OtelSettings(variables()).destination(Signal.PROFILES, false)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http://user:secret@host", "http://host:secret/x@host:4318", "host:4318/secret"})
  void aWrongEndpointIsNotRepeated(String endpoint) {
    assertThat(
            new OtelSettings(variables("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint))
                .destination(Signal.METRICS, false))
        .isEmpty();
    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("OTEL_EXPORTER_OTLP_ENDPOINT is ignored")
        .doesNotContain("secret");
  }

  @Test
  void commentsAndStrayWordsAreNoPartOfAValue() {
    Settings settings =
        Settings.read("output.dir=out,blocking", "enabled = false  # incident", variables());
    assertThat(settings.get(Setting.OUTPUT_DIR)).contains(Path.of("out"));
    assertThat(settings.get(Setting.ENABLED)).isFalse();
    assertThat(warnings).containsExactly("'blocking' is ignored: write a setting as name=value");
  }

  @Test
  void aWrongHeaderIsNotRepeated() {
    new OtelSettings(variables("OTEL_EXPORTER_OTLP_HEADERS", "Authorization: secret"))
        .destination(Signal.METRICS, true);
    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("OTEL_EXPORTER_OTLP_HEADERS is ignored")
        .doesNotContain("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "/opt/my app/cart-1.2.3-SNAPSHOT.jar --token=x, /opt/my app/cart-1.2.3-SNAPSHOT.jar, cart",
    "com.acme.Main plugin.jar, a.jar:b.jar, com.acme.Main",
    "shop/com.acme.Main, '', com.acme.Main"
  })
  void anUnsetServiceNameComesFromTheProgram(String command, String classPath, String name) {
    assertThat(
            new Identity(variables("sun.java.command", command, "java.class.path", classPath))
                .attributes())
        .containsEntry("service.name", name);
  }

  @Test
  void theResourceIsCappedAndHoldsNoCommandLine() {
    String many =
        IntStream.range(0, 40).mapToObj(i -> "k" + i + "=v").collect(Collectors.joining(","));
    Identity identity =
        new Identity(
            variables(
                "OTEL_RESOURCE_ATTRIBUTES",
                "process.command_line=x," + many + ",service.name=a",
                "OTEL_SERVICE_NAME",
                "b"));
    assertThat(identity.attributes())
        .hasSize(14)
        .containsEntry("service.name", "b")
        .containsKey("service.instance.id")
        .doesNotContainKey("process.command_line");
    assertThat(warnings).hasSize(1);
  }
}
