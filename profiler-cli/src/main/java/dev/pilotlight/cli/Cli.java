package dev.pilotlight.cli;

import dev.pilotlight.cli.report.TextReport;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code pilotlight-cli.jar}. */
@Command(
    name = "pilotlight",
    description = "Reads what the Pilotlight agent records.",
    subcommands = {
      ViewCommand.class,
      ReportCommand.class,
      AttachCommand.class,
      InstallCommand.class
    },
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Cli.class,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Success.",
      "1:A method has grown past --threshold.",
      "2:Wrong usage, or input that cannot be read."
    })
public final class Cli implements CommandLine.IVersionProvider {
  private static final int BAD_INPUT = 2;

  public static void main(String[] arguments) {
    // The JVM's own code for an uncaught Error is 1, which here means a regression.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              System.err.println("pilotlight: " + failure);
              System.exit(BAD_INPUT);
            });
    System.exit(
        new CommandLine(new Cli())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  command
                      .getErr()
                      .println(
                          "pilotlight: "
                              + TextReport.printable(
                                  failure instanceof IOException
                                      ? String.valueOf(failure.getMessage())
                                      : failure.toString()));
                  return BAD_INPUT;
                })
            .execute(arguments));
  }

  @Override
  public String[] getVersion() {
    return new String[] {"Pilotlight " + Cli.class.getPackage().getImplementationVersion()};
  }
}
