package dev.pilotlight.cli;

import dev.pilotlight.cli.data.BadInput;
import dev.pilotlight.cli.read.ProfileFiles;
import dev.pilotlight.cli.report.TextReport;
import dev.pilotlight.cli.view.History;
import dev.pilotlight.cli.view.Viewer;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "view",
    description = "Receives OTLP over HTTP and shows it in a web page, on one loopback port.")
final class ViewCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILES",
      description = "pprof files, or folders of them, to show as well.")
  List<Path> paths = List.of();

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "0 takes any free one. Default: ${DEFAULT-VALUE}, where an agent with no settings sends.")
  int port = 4318;

  @Override
  public Integer call() throws IOException, InterruptedException {
    History history = new History();
    for (Path file : ProfileFiles.find(paths)) {
      try {
        history.addFile(ProfileFiles.read(file));
      } catch (BadInput e) {
        System.err.println("pilotlight: " + TextReport.printable(String.valueOf(e.getMessage())));
      }
    }
    try {
      System.out.println("Open http://localhost:" + new Viewer(history, port).port() + "/");
    } catch (BindException | IllegalArgumentException e) {
      throw new BadInput(
          "cannot listen on port "
              + port
              + " ("
              + e.getMessage()
              + "); choose another with --port");
    }
    new CountDownLatch(1).await();
    return 0;
  }
}
