package dev.pilotlight.exporter.encoding;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pilotlight.exporter.contract.Contract;
import dev.pilotlight.exporter.contract.Decoded;
import dev.pilotlight.exporter.contract.RandomProfiles;
import dev.pilotlight.exporter.model.CallStack;
import dev.pilotlight.exporter.model.Frame;
import dev.pilotlight.exporter.model.Kind;
import dev.pilotlight.exporter.model.Labels;
import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import dev.pilotlight.exporter.model.SpanLink;
import dev.pilotlight.exporter.model.ValueType;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtlpEncoderTest {
  private static final List<String> VERSION = List.of("1");

  @Property(tries = 200, seed = "1")
  void roundTrips(@ForAll long seed) throws IOException {
    Profile profile = RandomProfiles.of(seed, 40, 12);
    List<Decoded> expected = new ArrayList<>();
    for (int type = 0; type < profile.kind().valueTypes().size(); type++) {
      ValueType valueType = profile.kind().valueTypes().get(type);
      for (Sample sample : profile.samples()) {
        SpanLink link = Objects.requireNonNullElse(sample.link(), new SpanLink("", ""));
        expected.add(
            new Decoded(
                valueType.type(),
                valueType.unit(),
                profile.kind().periodType().type() + ":" + profile.kind().periodType().unit(),
                profile.period(),
                profile.startEpochNanos(),
                profile.durationNanos(),
                RandomProfiles.RESOURCE,
                RandomProfiles.frames(sample.stack()),
                sample.labels().asMap(),
                link.traceId(),
                link.spanId(),
                sample.value(type)));
      }
    }
    assertThat(decode(encode(profile))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"60000, 2, 20", "3000, 1200, 20", "12, 1000, 2000"})
  void splitsBigWindowsAndKeepsTotals(int samples, int depth, int nameLength) throws IOException {
    List<Sample> many = new ArrayList<>();
    for (int i = 0; i < samples; i++) {
      Frame[] frames = new Frame[depth];
      for (int level = 0; level < depth; level++) {
        boolean distinct = level == 0 || nameLength > 100;
        frames[level] =
            Frame.named((distinct ? i + "." + level : "m" + level) + "\u20ac".repeat(nameLength));
      }
      many.add(new Sample(CallStack.of(frames), Labels.NONE, null, i % 2, 7));
    }
    List<Decoded> decoded =
        decode(
            encode(
                new Profile(
                    Kind.ALLOC, MILLISECONDS.toNanos(System.currentTimeMillis()), 1, 1, many)));

    assertThat(decoded.stream().map(Decoded::timeNanos).distinct().count()).isGreaterThan(2);
    assertThat(
            decoded.stream()
                .collect(
                    Collectors.groupingBy(Decoded::type, Collectors.summingLong(Decoded::value))))
        .isEqualTo(Map.of("alloc_objects", samples / 2L, "alloc_space", 7L * samples));
  }

  @Test
  void sendsNoEmptyEnvelope() throws IOException {
    assertThat(encode(new Profile(Kind.CPU, 1, 1, 1, List.of()))).isEmpty();
  }

  @Test
  void theCheckerCatchesEachBrokenRule() throws IOException {
    ExportProfilesServiceRequest good = encode(RandomProfiles.of(3, 40, 12)).get(0);
    Map<Integer, Consumer<ExportProfilesServiceRequest.Builder>> faults =
        Map.of(
            1, request -> request.getDictionaryBuilder().addStringTable("unused"),
            2, request -> firstProfile(request).clearPeriod(),
            3, request -> firstProfile(request).getSamplesBuilder(0).addValues(1),
            4,
                request ->
                    request.getDictionaryBuilder().getStackTableBuilder(1).addLocationIndices(0),
            5,
                request ->
                    request
                        .getResourceProfilesBuilder(0)
                        .getResourceBuilder()
                        .getAttributesBuilder(0)
                        .setKeyStrindex(1),
            6, request -> request.getResourceProfilesBuilder(0).clearResource(),
            7,
                request ->
                    request
                        .getResourceProfilesBuilder(0)
                        .getScopeProfilesBuilder(0)
                        .addProfiles(firstProfile(request).build()),
            8, request -> firstProfile(request).setTimeUnixNano(1),
            9, request -> request.getDictionaryBuilder().getLinkTableBuilder(1).clearSpanId());
    faults.forEach(
        (rule, fault) -> {
          ExportProfilesServiceRequest.Builder broken = good.toBuilder();
          fault.accept(broken);
          assertThatThrownBy(() -> Contract.check(broken.build().toByteArray(), VERSION))
              .hasMessageStartingWith("rule " + rule + ":");
        });
    assertThatThrownBy(() -> Contract.check(good.toByteArray(), List.of("1", "1")))
        .hasMessageStartingWith("rule 10:");
  }

  private static io.opentelemetry.proto.profiles.v1development.Profile.Builder firstProfile(
      ExportProfilesServiceRequest.Builder request) {
    return request.getResourceProfilesBuilder(0).getScopeProfilesBuilder(0).getProfilesBuilder(0);
  }

  private static List<ExportProfilesServiceRequest> encode(Profile profile) throws IOException {
    List<ExportProfilesServiceRequest> requests = new ArrayList<>();
    OtlpEncoder.encode(
        List.of(profile),
        RandomProfiles.RESOURCE,
        (request, samples) -> requests.add(Contract.check(request, VERSION)));
    return requests;
  }

  private static List<Decoded> decode(List<ExportProfilesServiceRequest> requests) {
    return requests.stream().flatMap(request -> Decoded.all(request).stream()).toList();
  }
}
