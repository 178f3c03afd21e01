package dev.pilotlight.cli;

import dev.pilotlight.cli.data.BadInput;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says where the agent's jar is. */
final class AgentJar {
  static final String NAME = "pilotlight-agent.jar";

  @Option(
      names = "--agent",
      paramLabel = "JAR",
      description = "The agent's jar. Default: the one beside this jar.")
  @Nullable Path given;

  Path path() throws URISyntaxException, BadInput {
    if (given != null) {
      return given.toAbsolutePath();
    }
    Path beside =
        Path.of(AgentJar.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .resolveSibling(NAME);
    if (!Files.exists(beside)) {
      throw new BadInput("there is no " + beside + "; name the agent's jar with --agent");
    }
    return beside;
  }
}
