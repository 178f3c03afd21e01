package dev.pilotlight.exporter.delivery;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RepliesAndOutboxTest {
  private static final byte[] NOTHING = {};

  @Test
  void onlyTheSpecificationsCodesAreRetried() {
    assertThat(
            IntStream.range(300, 600)
                .filter(
                    status ->
                        Replies.ofHttp(status, null, NOTHING).verdict() == Outcome.Verdict.RETRY))
        .containsExactly(429, 502, 503, 504);
    assertThat(
            IntStream.range(0, 17)
                .filter(
                    status ->
                        Replies.ofGrpc(status, NOTHING, NOTHING).verdict()
                            == Outcome.Verdict.RETRY))
        .containsExactly(1, 4, 10, 11, 14, 15);
  }

  @Test
  void theServersDelayIsReadInEachForm() {
    assertThat(Replies.ofHttp(429, "7", NOTHING).retryAfterMillis()).isEqualTo(7_000);
    String date =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(
            Instant.now().plusSeconds(60).atZone(ZoneOffset.UTC));
    assertThat(Replies.ofHttp(503, date, NOTHING).retryAfterMillis()).isBetween(50_000L, 60_000L);

    ByteString retryInfo =
        message(1, com.google.protobuf.Duration.newBuilder().setSeconds(3).build().toByteString());
    ByteString status =
        message(
            3,
            com.google.protobuf.Any.newBuilder()
                .setTypeUrl("example/google.rpc.RetryInfo")
                .setValue(retryInfo)
                .build()
                .toByteString());
    assertThat(Replies.ofGrpc(8, status.toByteArray(), NOTHING))
        .extracting(Outcome::verdict, Outcome::retryAfterMillis)
        .containsExactly(Outcome.Verdict.RETRY, 3_000L);
  }

  private static ByteString message(int field, ByteString content) {
    return UnknownFieldSet.newBuilder()
        .addField(field, UnknownFieldSet.Field.newBuilder().addLengthDelimited(content).build())
        .build()
        .toByteString();
  }

  @Property(tries = 1_000, seed = "6")
  void rubbishNeverChangesWhatTheStatusSaid(@ForAll byte[] body, @ForAll String retryAfter) {
    assertThat(Replies.ofHttp(200, retryAfter, body).verdict())
        .isIn(Outcome.Verdict.ACCEPTED, Outcome.Verdict.PARTLY_ACCEPTED);
    assertThat(Replies.ofHttp(503, retryAfter, body).verdict()).isEqualTo(Outcome.Verdict.RETRY);
    assertThat(Replies.ofGrpc(14, body, body).verdict()).isEqualTo(Outcome.Verdict.RETRY);
  }

  @Test
  void pastItsBoundsTheOldestGoAndAreCounted() throws InterruptedException {
    DeliveryCounts counts = new DeliveryCounts();
    AtomicLong nanos = new AtomicLong();
    Outbox outbox = new Outbox(300, counts, nanos::get);
    IntStream.rangeClosed(1, 5).forEach(samples -> outbox.post(new byte[100], samples));
    assertThat(outbox.take().samples).isEqualTo(3);
    assertThat(outbox.takeNewestInstead().samples).isEqualTo(5);
    outbox.putBackAsNewest();
    assertThat(outbox.take().samples).isEqualTo(3);

    nanos.set(HOURS.toNanos(1));
    outbox.post(new byte[100], 6);
    assertThat(outbox.take().samples).isEqualTo(6);
    assertThat(
            List.of(
                counts.requestsDropped.get(), counts.samplesLost.get(), counts.bytesQueued.get()))
        .containsExactly(5L, 15L, 100L);
  }
}
