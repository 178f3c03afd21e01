package dev.pilotlight.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.agent.aggregate.StableNames;
import dev.pilotlight.agent.aggregate.ThreadPools;
import dev.pilotlight.agent.config.Environment;
import dev.pilotlight.agent.config.Identity;
import dev.pilotlight.agent.config.OtelSettings;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jvm.Headroom;
import dev.pilotlight.exporter.delivery.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Damaged text never throws, and never gets past a limit. */
class FuzzTest {
  @Property(tries = 3_000, seed = "8")
  void settings(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, String> variables =
        new HashMap<>(
            Map.of(
                "OTEL_EXPORTER_OTLP_ENDPOINT",
                "https://host:4318/a?b=c",
                "OTEL_EXPORTER_OTLP_HEADERS",
                "a=b%20c,d=e",
                "OTEL_EXPORTER_OTLP_TIMEOUT",
                "100",
                "OTEL_EXPORTER_OTLP_CERTIFICATE",
                "/a/b",
                "OTEL_RESOURCE_ATTRIBUTES",
                "service.name=a,b=c",
                "sun.java.command",
                "a.jar b",
                "java.class.path",
                "a.jar"));
    variables.replaceAll((name, value) -> Mutations.of(value, random));
    Environment environment = new Environment(Map.of(), variables, warning -> {});

    Settings settings =
        Settings.read(
            Mutations.of("window=5s,profiles=cpu,wall,output.dir=/a", random),
            Mutations.of("# a\nstack.depth: 64\nalloc.interval=1m", random),
            environment);
    assertThat(settings.get(Setting.WINDOW_NANOS)).isBetween(1_000_000_000L, 600_000_000_000L);
    assertThat(settings.get(Setting.STACK_DEPTH)).isBetween(1, 990);
    assertThat(
            new OtelSettings(environment)
                .destination(Signal.PROFILES, true)
                .orElseThrow()
                .toString())
        .startsWithIgnoringCase("http");
    assertThat(new Identity(environment).attributes().get("service.name")).isNotEmpty();
  }

  @Property(tries = 2_000, seed = "9")
  void names(@ForAll long seed) {
    Random random = new Random(seed);
    assertThat(StableNames.ofClass(Mutations.of("[[La/B$$Lambda$1/0x0001;", random)))
        .doesNotContain("/");
    assertThat(ThreadPools.poolOf(Mutations.of("pool-1-thread-2", random)))
        .isNotBlank()
        .doesNotContain("\0");
  }

  @Property(tries = 200, seed = "10")
  void cgroupFiles(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Path root = Path.of("target/fuzzed-cgroup");
    Map<String, String> files =
        Map.of(
            "proc/self/cgroup",
            Mutations.of("4:memory:/pod\n0::/", random),
            "sys/fs/cgroup/memory/memory.limit_in_bytes",
            "1073741824",
            "sys/fs/cgroup/memory/memory.usage_in_bytes",
            "1000",
            "sys/fs/cgroup/memory/memory.stat",
            Mutations.of("total_inactive_file 5\n", random));
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.createDirectories(root.resolve(file.getKey()).getParent());
      Files.write(root.resolve(file.getKey()), file.getValue().getBytes(UTF_8));
    }
    assertThat(new Headroom(root).isShort()).isFalse();
  }
}
