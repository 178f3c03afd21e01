package dev.pilotlight.cli.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Row;
import dev.pilotlight.cli.data.Series;
import dev.pilotlight.exporter.contract.RandomProfiles;
import dev.pilotlight.exporter.encoding.Gzip;
import dev.pilotlight.exporter.encoding.OtlpEncoder;
import dev.pilotlight.exporter.encoding.PprofEncoder;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Profile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReadersTest {
  @Property(tries = 100, seed = "13")
  void bothEncodingsReadAsWhatWasWritten(@ForAll long seed) throws IOException {
    Profile profile = RandomProfiles.of(seed, 30, 8);
    Map<List<String>, Long> expected = new HashMap<>();
    int last = profile.kind().valueTypes().size() - 1;
    profile
        .samples()
        .forEach(
            sample ->
                expected.merge(
                    RandomProfiles.frames(sample.stack()).stream().map(Frame::function).toList(),
                    sample.value(last) * (profile.kind().equals(Kind.CPU) ? profile.period() : 1),
                    Long::sum));
    for (List<Series> read :
        List.of(PprofReader.read(pprof(profile)), OtlpReader.profiles(otlp(profile)))) {
      Series series = read.get(read.size() - 1);
      assertThat(
              series.rows().stream().collect(Collectors.toMap(Row::stack, Row::value, Long::sum)))
          .isEqualTo(expected);
      assertThat(series.attributes()).isEqualTo(RandomProfiles.RESOURCE);
    }
  }

  @Property(tries = 3_000, seed = "14")
  void damageIsRefusedOrHarmless(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Profile profile = RandomProfiles.of(seed, 5, 4);
    boolean pprof = random.nextBoolean();
    byte[] bytes = pprof ? pprof(profile) : otlp(profile);
    random
        .ints(1 + random.nextInt(3), 0, bytes.length)
        .forEach(at -> bytes[at] = (byte) random.nextInt());
    byte[] damaged =
        random.nextInt(4) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;

    Throwable thrown =
        org.assertj.core.api.Assertions.catchThrowable(
            () ->
                (pprof ? PprofReader.read(damaged) : OtlpReader.profiles(damaged))
                    .forEach(
                        series -> {
                          Merged merged = new Merged(series.type(), series.unit());
                          merged.add(series, row -> true);
                          merged.methods();
                        }));
    assertThat(thrown)
        .satisfiesAnyOf(
            none -> assertThat(none).isNull(),
            refusal -> assertThat(refusal).isInstanceOf(BadInput.class));
  }

  @Test
  void aCompressionBombAndATruncatedFileAreRefused() throws IOException {
    byte[] bomb = Gzip.compress(new byte[Payloads.MAX_BYTES + 1]);
    assertThatThrownBy(() -> Payloads.read(new ByteArrayInputStream(bomb)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("64 MiB");
    assertThatThrownBy(() -> Payloads.read(new ByteArrayInputStream(bomb, 0, 100)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("truncated");
  }

  @Test
  void millionsOfEmptyStringsAreRefused() {
    byte[] strings = new byte[10_000_000];
    for (int i = 0; i < strings.length; i += 2) {
      strings[i] = (6 << 3) | 2;
    }
    assertThatThrownBy(() -> PprofReader.read(strings)).hasMessageContaining("limit");
  }

  private static byte[] pprof(Profile profile) throws IOException {
    return PprofEncoder.encode(profile, RandomProfiles.RESOURCE);
  }

  private static byte[] otlp(Profile profile) throws IOException {
    List<byte[]> requests = new ArrayList<>();
    OtlpEncoder.encode(
        List.of(profile), RandomProfiles.RESOURCE, (request, samples) -> requests.add(request));
    return requests.get(0);
  }
}
