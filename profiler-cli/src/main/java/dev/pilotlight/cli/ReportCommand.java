package dev.pilotlight.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.data.Merged;
import dev.pilotlight.cli.data.Series;
import dev.pilotlight.cli.read.ProfileFiles;
import dev.pilotlight.cli.report.MemoryFindings;
import dev.pilotlight.cli.report.TextReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Prints the hottest methods in pprof files.")
final class ReportCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILES",
      description = "pprof files, or folders of them.")
  List<Path> paths = List.of();

  @Option(
      names = "--type",
      split = ",",
      paramLabel = "TYPE",
      description = "Sample types, such as cpu, wall, alloc_space or delay. Default: all.")
  List<String> types = List.of();

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "How many methods to list. Default: ${DEFAULT-VALUE}.")
  int top = 10;

  @Override
  public Integer call() throws IOException {
    Map<String, Merged> byType = new TreeMap<>();
    Series latest = new Series("", "", 0, 0, Map.of(), List.of());
    for (Path file : ProfileFiles.find(paths)) {
      for (Series series : ProfileFiles.read(file)) {
        byType
            .computeIfAbsent(series.type(), type -> new Merged(type, series.unit()))
            .add(series, row -> true);
        latest = series.startMillis() > latest.startMillis() ? series : latest;
      }
    }
    List<Merged> shown =
        byType.values().stream()
            .filter(profile -> types.isEmpty() || types.contains(profile.type()))
            .toList();
    if (shown.isEmpty()) {
      throw new BadInput(
          "found no profile" + (types.isEmpty() ? "" : " of type " + String.join(" or ", types)));
    }
    PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    shown.forEach(profile -> TextReport.print(profile, Math.max(0, top), out));
    MemoryFindings.of(latest.attributes(), type -> Optional.ofNullable(byType.get(type)))
        .forEach(finding -> out.println(TextReport.printable(finding)));
    out.flush();
    return 0;
  }
}
