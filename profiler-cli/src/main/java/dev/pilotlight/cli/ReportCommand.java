package dev.pilotlight.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Change;
import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.report.FlamePage;
import dev.pilotlight.cli.report.Summary;
import dev.pilotlight.cli.report.TextReport;
import dev.pilotlight.cli.report.Totals;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Prints the hottest methods in pprof files, or how they differ from a baseline.")
final class ReportCommand implements Callable<Integer> {
  private static final int OVER_THRESHOLD = 1;

  enum Format {
    TEXT,
    JSON,
    COLLAPSED,
    HTML
  }

  @Parameters(
      arity = "1..*",
      paramLabel = "FILES",
      description = "pprof files, or folders of them.")
  List<Path> paths = List.of();

  @Option(
      names = "--type",
      split = ",",
      paramLabel = "TYPE",
      description =
          "Sample types, such as cpu, wall, alloc_space or delay. Default: all, or the first for"
              + " collapsed and html.")
  List<String> types = List.of();

  @Option(
      names = "--format",
      description = "text, json, collapsed, or html for a flame graph in one page. Default: text.")
  Format format = Format.TEXT;

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "How many methods to list. Default: ${DEFAULT-VALUE}.")
  int top = 10;

  @Option(
      names = "--baseline",
      arity = "1..*",
      paramLabel = "FILES",
      description = "Compare each method's own share with its share in these.")
  List<Path> baselinePaths = List.of();

  @Option(
      names = "--threshold",
      paramLabel = "POINTS",
      description =
          "Exit with 1 if a method's share has grown by more than so many percentage points.")
  @Nullable Double threshold;

  @Override
  public Integer call() throws IOException {
    if (top < 1 || (threshold != null && (baselinePaths.isEmpty() || !(threshold >= 0)))) {
      throw new BadInput(
          "--top must be at least 1, and --threshold must not be negative and needs --baseline");
    }
    // The findings name the sites in the two heap profiles.
    Predicate<String> wanted =
        type ->
            types.isEmpty()
                || type.matches("(inuse|promoted)_space")
                || types.stream().anyMatch(asked -> asked.strip().equalsIgnoreCase(type));
    Totals totals = Totals.of(paths, wanted);
    Totals baseline = Totals.of(baselinePaths, wanted);
    List<Merged> profiles = chosen(totals);
    if (!baselinePaths.isEmpty()
        && profiles.stream().allMatch(profile -> baseline.get(profile.type()).isEmpty())) {
      throw new BadInput("the baseline has no profile of type " + profiles.get(0).type());
    }

    PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    Stream<Summary> summaries =
        profiles.stream().map(profile -> Summary.of(profile, baseline.get(profile.type()), top));
    switch (format) {
      case TEXT -> {
        summaries.forEach(summary -> TextReport.print(summary, out));
        totals.findings().forEach(finding -> out.println(TextReport.printable(finding)));
      }
      case JSON ->
          out.println(
              new Gson()
                  .toJson(Map.of("profiles", summaries.toList(), "findings", totals.findings())));
      case COLLAPSED -> TextReport.printCollapsed(profiles.get(0), out);
      case HTML -> out.print(FlamePage.of(profiles.get(0), baseline.get(profiles.get(0).type())));
    }
    out.flush();
    return threshold == null ? 0 : judge(profiles, baseline, threshold);
  }

  private List<Merged> chosen(Totals totals) throws BadInput {
    List<Merged> profiles = new ArrayList<>();
    for (String asked : types.isEmpty() ? totals.types() : types) {
      String type =
          totals.types().stream().filter(asked.strip()::equalsIgnoreCase).findFirst().orElse(asked);
      profiles.add(
          totals.get(type).orElseThrow(() -> new BadInput("found no profile of type " + asked)));
    }
    if (profiles.isEmpty()) {
      throw new BadInput(
          "found no pprof file; in a folder, their names must end in .pb, .pprof or .prof, with or"
              + " without .gz");
    }
    return profiles;
  }

  private static int judge(List<Merged> profiles, Totals baseline, double maxPoints) {
    int exitCode = 0;
    for (Merged profile : profiles) {
      for (Change change :
          baseline
              .get(profile.type())
              .map(base -> Change.between(base, profile))
              .orElse(List.of())) {
        if (change.points() > maxPoints) {
          System.err.println(
              TextReport.printable(
                  String.format(
                      Locale.ROOT,
                      "pilotlight: %s has gained %.1f points of %s",
                      change.name(),
                      change.points(),
                      profile.type())));
          exitCode = OVER_THRESHOLD;
        }
      }
    }
    return exitCode;
  }
}
