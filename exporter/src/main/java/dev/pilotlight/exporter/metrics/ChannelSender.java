package dev.pilotlight.exporter.metrics;

import dev.pilotlight.exporter.delivery.Channel;
import io.opentelemetry.common.ComponentLoader;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.common.export.HttpResponse;
import io.opentelemetry.sdk.common.export.HttpSender;
import io.opentelemetry.sdk.common.export.HttpSenderConfig;
import io.opentelemetry.sdk.common.export.HttpSenderProvider;
import io.opentelemetry.sdk.common.export.MessageWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Plugs a {@link Channel} into the SDK's sender SPI. The channel reports its own failures. */
final class ChannelSender implements ComponentLoader, HttpSenderProvider, HttpSender {
  private static final HttpResponse QUEUED =
      new HttpResponse() {
        @Override
        public int getStatusCode() {
          return 200;
        }

        @Override
        public String getStatusMessage() {
          return "queued";
        }

        @Override
        public byte[] getResponseBody() {
          return new byte[0];
        }
      };

  private final Channel channel;

  ChannelSender(Channel channel) {
    this.channel = channel;
  }

  @Override
  public <T> Iterable<T> load(Class<T> service) {
    return service == HttpSenderProvider.class ? List.of(service.cast(this)) : List.of();
  }

  @Override
  public HttpSender createSender(HttpSenderConfig config) {
    return this;
  }

  @Override
  public void send(
      MessageWriter writer, Consumer<HttpResponse> onResponse, Consumer<Throwable> onError) {
    try {
      ByteArrayOutputStream request = new ByteArrayOutputStream(writer.getContentLength());
      writer.writeMessage(request);
      channel.post(request.toByteArray(), 0);
      onResponse.accept(QUEUED);
    } catch (IOException e) {
      onError.accept(e);
    }
  }

  @Override
  public CompletableResultCode shutdown() {
    return CompletableResultCode.ofSuccess();
  }
}
