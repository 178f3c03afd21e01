package dev.pilotlight.agent.jvm;

import java.io.IOException;
import java.nio.file.Files;

/**
 * Keeps the optimising compiler off the agent's background code, which runs for a few milliseconds
 * each window. For minutes, optimising it takes more CPU time than running it, and holds up to 20
 * MiB of native memory. C1 compiles it instead.
 */
public final class LightCompilation {
  /**
   * A directive matches names in every class loader, so these must be ours alone. The packages that
   * run on the application's threads are not among them.
   */
  private static final String DIRECTIVE =
      """
      [{match: ["dev/pilotlight/agent/sampling/*.*", "dev/pilotlight/agent/aggregate/*.*",
                "dev/pilotlight/agent/gc/*.*", "dev/pilotlight/agent/heap/*.*",
                "dev/pilotlight/agent/output/*.*", "dev/pilotlight/agent/jfr/*.*", "dev/pilotlight/exporter/*.*",
                "dev/pilotlight/shaded/*.*"],
        c2: {Exclude: true}}]
      """;

  private LightCompilation() {}

  public static void apply(Host host) {
    // Without C1, the code would never be compiled at all.
    if (!DiagnosticCommands.vmOption("TieredCompilation").equals("true")
        || DiagnosticCommands.vmOption("CompilationMode").startsWith("high-only")) {
      return;
    }
    try {
      DiagnosticCommands commands = new DiagnosticCommands(host.internals());
      host.files()
          .use(
              "directive.json",
              file ->
                  commands.execute(
                      "Compiler.directives_add \"" + Files.writeString(file, DIRECTIVE) + "\""));
    } catch (IOException | ReflectiveOperationException onlyDearer) {
      // The agent works as well without it.
    }
  }
}
