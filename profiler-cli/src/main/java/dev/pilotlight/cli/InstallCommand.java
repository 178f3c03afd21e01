package dev.pilotlight.cli;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.zip.ZipFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "install",
    description =
        "Copies the agent and its native libraries to a folder, so that it needs no temporary one.")
final class InstallCommand implements Callable<Integer> {
  @Mixin AgentJar agent = new AgentJar();

  @Parameters(paramLabel = "FOLDER")
  Path folder = Path.of(".");

  @Override
  public Integer call() throws IOException, URISyntaxException {
    Files.createDirectories(folder);
    try (ZipFile jar = new ZipFile(agent.path().toFile())) {
      for (String platform : List.of("linux-x64", "linux-arm64")) {
        put(
            jar.getInputStream(
                jar.getEntry("pilotlight/" + platform + "/libasyncProfiler.so.data")),
            "pilotlight-" + platform + "-libasyncProfiler.so");
      }
    }
    put(Files.newInputStream(agent.path()), AgentJar.NAME);
    return 0;
  }

  /** By renaming, since writing over a file that a JVM has mapped would crash that JVM. */
  private void put(InputStream content, String name) throws IOException {
    try (content) {
      Path unfinished = folder.resolve(name + ".tmp");
      Files.copy(content, unfinished, StandardCopyOption.REPLACE_EXISTING);
      Files.setPosixFilePermissions(unfinished, PosixFilePermissions.fromString("rw-r--r--"));
      Files.move(unfinished, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
