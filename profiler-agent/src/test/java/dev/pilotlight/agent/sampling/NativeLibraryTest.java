package dev.pilotlight.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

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
}
