package dev.pilotlight.exporter.encoding;

import dev.pilotlight.exporter.model.Profile;
import dev.pilotlight.exporter.model.Sample;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Turns a window's profiles into OTLP export requests that fit the receivers' limits. */
public final class OtlpEncoder {
  /** Under gRPC's 4 MiB by more than the largest single sample and the resource. */
  private static final int FULL_BYTES = 3_000_000;

  /** One uncompressed ExportProfilesServiceRequest, and the number of samples in it. */
  public interface RequestConsumer {
    void accept(byte[] request, int samples) throws IOException;
  }

  private final Map<String, String> resource;
  private final RequestConsumer consumer;
  private final Message scope = new Message();
  private OtlpDictionary dictionary;
  private int samples;
  private int boundBytes;

  private OtlpEncoder(Map<String, String> resource, RequestConsumer consumer) {
    this.resource = resource;
    this.consumer = consumer;
    this.dictionary = new OtlpDictionary(resource);
  }

  public static void encode(
      List<Profile> profiles, Map<String, String> resource, RequestConsumer consumer)
      throws IOException {
    OtlpEncoder encoder = new OtlpEncoder(resource, consumer);
    for (Profile profile : profiles) {
      encoder.add(profile);
    }
    encoder.finishRequest();
  }

  private void add(Profile profile) throws IOException {
    Iterator<Sample> rest = profile.samples().iterator();
    for (int partNumber = 0; rest.hasNext(); partNumber++) {
      OtlpPart part = new OtlpPart(profile, dictionary);
      while (rest.hasNext() && !part.isFull() && boundBytes + part.boundBytes() < FULL_BYTES) {
        part.add(rest.next());
      }
      part.finish(scope, partNumber);
      samples += part.samples();
      boundBytes += part.boundBytes();
      if (boundBytes >= FULL_BYTES) {
        finishRequest();
      }
    }
  }

  private void finishRequest() throws IOException {
    if (samples == 0) {
      return;
    }
    Message attributes = new Message();
    for (Map.Entry<String, String> attribute : resource.entrySet()) {
      attributes.message(
          1,
          new Message()
              .string(1, attribute.getKey())
              .message(2, new Message().string(1, attribute.getValue())));
    }
    scope.message(1, new Message().string(1, "dev.pilotlight"));
    Message request =
        new Message()
            .message(1, new Message().message(1, attributes).message(2, scope))
            .message(2, dictionary.toMessage());
    consumer.accept(request.toByteArray(), samples);
    dictionary = new OtlpDictionary(resource);
    samples = 0;
    boundBytes = 0;
  }
}
