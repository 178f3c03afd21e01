package dev.pilotlight.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class NativeLibraryTest {
  @Test
  void theChecksumsAreThoseOfTheBundledLibraries() {
    assertThat(NativeLibrary.CRC_BY_PLATFORM)
        .hasSize(3)
        .allSatisfy(
            (platform, crc) ->
                assertThat(NativeLibrary.crc(NativeLibrary.bundled(platform))).isEqualTo(crc));
  }

  @Test
  void namesBeyondTheBasicPlaneAreDecoded() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new DataOutputStream(bytes).writeUTF("caf\u00e9\ud83d\udd25");
    assertThat(ModifiedUtf8.decode(Arrays.copyOfRange(bytes.toByteArray(), 2, bytes.size())))
        .isEqualTo("caf\u00e9\ud83d\udd25");
  }
}
