package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Tools;
import dev.pilotlight.exporter.contract.RandomProfiles;
import dev.pilotlight.exporter.encoding.Gzip;
import dev.pilotlight.exporter.encoding.PprofEncoder;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import dev.pilotlight.harness.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random profiles, written by us and read by Go's pprof. */
class PprofRoundTripTest {
  private static final Pattern SAMPLE =
      Pattern.compile("(?m)^((?: *\\d+)+): ((?:\\d+ )+)\\n(?: +(\\S+:\\[.*)\\n)?");
  private static final Pattern LOCATION =
      Pattern.compile("(?m)^ *(\\d+): 0x0 M=1 (.*):\\d+ s=0.*$");

  @Property(tries = 25, seed = "2")
  void roundTrips(@ForAll long seed) throws IOException {
    Profile profile = RandomProfiles.of(seed, 30, 8);
    Path file =
        Files.write(
            Files.createTempFile("random", ".pb.gz"),
            Gzip.compress(PprofEncoder.encode(profile, RandomProfiles.RESOURCE)));
    String raw = Child.output(Tools.program("go"), "tool", "pprof", "-raw", file);
    Files.delete(file);

    Map<String, String> locations =
        LOCATION
            .matcher(raw)
            .results()
            .collect(Collectors.toMap(match -> match.group(1), match -> match.group(2)));
    List<String> read =
        SAMPLE
            .matcher(raw)
            .results()
            .map(
                match ->
                    List.of(match.group(1).strip().split(" +", 0))
                        + " "
                        + Stream.of(match.group(2).split(" ", 0)).map(locations::get).toList()
                        + " "
                        + Objects.toString(match.group(3), ""))
            .toList();

    assertThat(read)
        .containsExactlyInAnyOrderElementsOf(
            profile.samples().stream().map(sample -> describe(profile, sample)).toList());
    assertThat(raw).contains("Period: " + profile.period() + "\n", "Comment: service.name=shop");
  }

  private static String describe(Profile profile, Sample sample) {
    List<Long> values = new ArrayList<>();
    IntStream.range(0, profile.kind().valueTypes().size())
        .forEach(type -> values.add(sample.value(type)));
    if (profile.kind().equals(Kind.CPU)) {
      values.add(sample.value(0) * profile.period());
    }
    Map<String, String> labels = new TreeMap<>(sample.labels().asMap());
    if (sample.link() != null) {
      labels.putAll(Map.of("trace_id", sample.link().traceId(), "span_id", sample.link().spanId()));
    }
    return values
        + " "
        + RandomProfiles.frames(sample.stack()).stream()
            .map(frame -> frame.function() + " " + frame.file() + ":" + frame.line())
            .toList()
        + " "
        + labels.entrySet().stream()
            .map(label -> label.getKey() + ":[" + label.getValue() + "]")
            .collect(Collectors.joining(" "));
  }
}
