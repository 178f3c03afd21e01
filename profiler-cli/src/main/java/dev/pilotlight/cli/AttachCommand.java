package dev.pilotlight.cli;

import dev.pilotlight.cli.attach.Attacher;
import dev.pilotlight.cli.data.BadInput;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "attach",
    description = {
      "Starts the agent in a running JVM of the same user, or changes its settings there.",
      "The first time, this process's OTEL_* variables apply where that JVM has none of its own."
    })
final class AttachCommand implements Callable<Integer> {
  static final class Which {
    @Parameters(paramLabel = "PID")
    long pid;

    @Option(
        names = "--watch",
        description =
            "Attach to each JVM of this user, now and as they start, until stopped. For a sidecar.")
    boolean watch;
  }

  @ArgGroup(multiplicity = "1")
  Which which = new Which();

  @Mixin AgentJar agent = new AgentJar();

  @Option(
      names = "--settings",
      paramLabel = "SETTINGS",
      description =
          "As after -javaagent:...=, such as window=5s. They replace those of the last time."
              + " enabled=false stops the agent.")
  String settings = "";

  @Override
  public Integer call() throws IOException, URISyntaxException, InterruptedException {
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new BadInput(
          "attaching needs a JDK, and this Java runtime lacks the module jdk.attach");
    }
    Attacher attacher = new Attacher(agent.path(), settings);
    if (which.watch) {
      attacher.watch();
    } else {
      attacher.attach(which.pid);
    }
    return 0;
  }
}
