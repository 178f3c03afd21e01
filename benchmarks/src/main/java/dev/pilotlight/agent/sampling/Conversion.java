package dev.pilotlight.agent.sampling;

import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Environment;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.agent.jfr.Chunk;
import dev.pilotlight.agent.jvm.AgentThreads;
import dev.pilotlight.agent.jvm.Clock;
import dev.pilotlight.agent.jvm.ProcessCounters;
import dev.pilotlight.exporter.encoding.OtlpEncoder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The agent's own path from a recording to OTLP, without an engine. */
public final class Conversion {
  private final Settings settings = Settings.read("", "", Environment.ofThisProcess(List.of()));
  private final SampledThreadNames names = new SampledThreadNames(new AgentThreads());

  /** Returns the size of the uncompressed requests. It keeps no name from one call to the next. */
  public int toOtlp(byte[] recording) throws IOException {
    Window window = new Window(Clock.SYSTEM, new SampleCounts(), (thread, nanos) -> null);
    EventReader reader =
        new EventReader(
            new Intervals(10_000_000, 0, PendingDraws.INITIAL_INTERVAL_BYTES, 0),
            settings,
            new ProcessTotals(new ProcessCounters() {}),
            null,
            new ThreadHistory(names, new PendingDraws(), new WallTime()));
    Chunk.read(recording, chunk -> reader.read(chunk, window, depth -> {}));
    AtomicInteger bytes = new AtomicInteger();
    OtlpEncoder.encode(
        window.close(Clock.SYSTEM.nanos()).profiles(),
        Map.of("service.name", "bench", "service.instance.id", "1"),
        (request, samples) -> bytes.addAndGet(request.length));
    return bytes.get();
  }
}
