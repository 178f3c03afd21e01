package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.e2e.support.Jvm;
import dev.pilotlight.e2e.support.Sink;
import dev.pilotlight.exporter.contract.Decoded;
import dev.pilotlight.harness.Child;
import dev.pilotlight.workloads.Busy;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartAndExitTest {
  @ParameterizedTest
  @CsvSource({"17, grpc", "21, http/protobuf", "25, grpc"})
  void aTwoSecondProgramDeliversItsProfile(int jdk, String protocol) throws IOException {
    try (Sink sink = Sink.at(protocol, 0);
        Child app = Jvm.on(jdk).agent("").sendingTo(sink).start(Busy.class, 2_000).succeed()) {
      assertThat(sink.total("samples", "Busy.work")).isGreaterThan(1e8);
      assertThat(sink.samples().get(0).resource())
          .containsEntry("service.name", Busy.class.getName());
      assertThat(sink.metric("pilotlight.agent.samples.taken")).isPositive();
      assertThat(app.stdout()).isEqualTo("started=true\n");
      assertThat(app.stderr()).isEmpty();
    }
  }

  @Test
  void wrongSettingsGetALineEachAndTheDefaults() throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(17)
                .agent("cpu.interval=fast,windw=5s")
                .sendingTo(sink)
                .start(Busy.class, 1_500)
                .succeed()) {
      assertThat(app.stderr().lines())
          .satisfiesExactly(
              line ->
                  assertThat(line)
                      .startsWith("[pilotlight] unknown setting 'windw'")
                      .contains("window"),
              line ->
                  assertThat(line)
                      .isEqualTo(
                          "[pilotlight] cpu.interval=fast is ignored: it accepts auto or a time"
                              + " from 1ms to 1s; using auto"));
      assertThat(sink.samples("samples")).extracting(Decoded::period).containsOnly(10_000_000L);
    }
  }

  @ParameterizedTest
  @CsvSource({"OTEL_SDK_DISABLED, TRUE", "PILOTLIGHT_ENABLED, false"})
  void staysOffWhenTold(String variable, String value) throws IOException {
    try (Sink sink = Sink.http();
        Child app =
            Jvm.on(17)
                .agent("start=blocking")
                .variable(variable, value)
                .sendingTo(sink)
                .start(Busy.class, 500)
                .succeed()) {
      assertThat(sink.profileRequests()).isEmpty();
      assertThat(sink.points()).isEmpty();
      assertThat(app.stderr()).isEmpty();
    }
  }

  @Test
  void aSignalsOwnEndpointAndHeadersWin() throws IOException {
    try (Sink general = Sink.http();
        Sink profiles = Sink.http();
        Child app =
            Jvm.on(17)
                .agent("start=blocking")
                .sendingTo(general)
                .variable("OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT", profiles.url() + "/my/profiles")
                .variable("OTEL_EXPORTER_OTLP_HEADERS", "authorization=general")
                .variable("OTEL_EXPORTER_OTLP_PROFILES_HEADERS", "authorization=Basic%20a+b==")
                .variable("OTEL_RESOURCE_ATTRIBUTES", "service.name=shop, team=a%2Cb")
                .start(Busy.class, 500)
                .succeed()) {
      assertThat(profiles.profileRequests())
          .isNotEmpty()
          .allSatisfy(
              request -> {
                assertThat(request.getTarget()).isEqualTo("/my/profiles");
                assertThat(request.getHeaders().values("authorization"))
                    .containsExactly("Basic a+b==");
                assertThat(request.getHeaders().get("Content-Encoding")).isEqualTo("gzip");
              });
      assertThat(profiles.samples().get(0).resource())
          .containsEntry("service.name", "shop")
          .containsEntry("team", "a,b");
      assertThat(general.profileRequests()).isEmpty();
      assertThat(general.points()).isNotEmpty();
    }
  }
}
