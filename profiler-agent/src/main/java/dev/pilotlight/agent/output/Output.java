package dev.pilotlight.agent.output;

import dev.pilotlight.agent.aggregate.SampleCounts;
import dev.pilotlight.agent.aggregate.Window;
import dev.pilotlight.agent.config.Identity;
import dev.pilotlight.agent.config.OtelSettings;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.exporter.delivery.Channel;
import dev.pilotlight.exporter.delivery.Signal;
import dev.pilotlight.exporter.encoding.OtlpEncoder;
import dev.pilotlight.exporter.files.PprofDirectory;
import dev.pilotlight.exporter.log.Log;
import dev.pilotlight.exporter.model.Profile;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Where closed windows and metrics go: OTLP, pprof files, or both. Owned by the window thread. */
public final class Output {
  /** Half an hour of a busy service's windows, but never much of a small heap. */
  private static final long MAX_QUEUED_PROFILE_BYTES =
      Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 16);

  private static final long MAX_QUEUED_METRIC_BYTES = 1 << 20;

  private final Identity identity;

  private final Optional<Channel> profiles;
  private final Optional<Channel> metrics;
  private final SampleCounts counts;
  private final Supplier<Map<String, String>> fileNotes;
  private Optional<PprofDirectory> files = Optional.empty();

  public Output(
      Settings settings,
      OtelSettings otel,
      Identity identity,
      SampleCounts counts,
      Supplier<Map<String, String>> fileNotes) {
    this.fileNotes = fileNotes;
    this.identity = identity;
    this.counts = counts;
    boolean noFiles = settings.get(Setting.OUTPUT_DIR).isEmpty();
    profiles =
        otel.destination(Signal.PROFILES, noFiles)
            .map(to -> Channel.open(to, MAX_QUEUED_PROFILE_BYTES));
    metrics =
        otel.destination(Signal.METRICS, noFiles)
            .map(to -> Channel.open(to, MAX_QUEUED_METRIC_BYTES));
  }

  public void configure(Settings settings) {
    files =
        settings
            .get(Setting.OUTPUT_DIR)
            .map(folder -> new PprofDirectory(folder, settings.get(Setting.OUTPUT_MAX_BYTES)));
  }

  public Optional<Channel> metricChannel() {
    return metrics;
  }

  /** As metrics, or as the comments of files. */
  public boolean takesGcFigures() {
    return metrics.isPresent() || files.isPresent();
  }

  public List<Channel> channels() {
    return Stream.concat(profiles.stream(), metrics.stream()).toList();
  }

  public void export(Window.Closed window) throws IOException {
    Map<String, String> resource = identity.attributes();
    if (profiles.isPresent()) {
      send(window, resource, profiles.get());
    }
    if (profiles.isEmpty() && files.isEmpty() && metrics.isEmpty()) {
      Log.once(
          "profiles have nowhere to go: set output.dir, or restart with"
              + " OTEL_EXPORTER_OTLP_ENDPOINT");
    }
    if (files.isPresent()) {
      Map<String, String> comments = new LinkedHashMap<>(resource);
      comments.putAll(fileNotes.get());
      write(window, comments, files.get());
    }
  }

  private void send(Window.Closed window, Map<String, String> resource, Channel channel)
      throws IOException {
    long total = window.profiles().stream().mapToLong(profile -> profile.samples().size()).sum();
    AtomicLong encoded = new AtomicLong();
    AtomicLong posted = new AtomicLong();
    try {
      // Each request answers for its share of the samples that were taken.
      OtlpEncoder.encode(
          window.profiles(),
          resource,
          (request, samples) -> {
            long upToHere = window.samplesTaken() * encoded.addAndGet(samples) / total;
            channel.post(request, upToHere - posted.get());
            posted.set(upToHere);
          });
    } finally {
      counts.dropped.add("not_encoded", window.samplesTaken() - posted.get());
    }
  }

  private void write(Window.Closed window, Map<String, String> resource, PprofDirectory folder) {
    try {
      for (Profile profile : window.profiles()) {
        folder.write(profile, resource);
      }
    } catch (IOException e) {
      counts.dropped.add("file_not_written", window.samplesTaken());
      String cause =
          e instanceof FileSystemException fault
              ? Objects.requireNonNullElse(fault.getReason(), e.getClass().getSimpleName())
              : e.getMessage();
      Log.once(
          "cannot write to output.dir ("
              + cause
              + "): choose a folder that is writable and has room");
    }
  }

  public void flush(long deadlineNanos) throws InterruptedException {
    for (Channel channel : channels()) {
      channel.flush(deadlineNanos);
    }
  }
}
