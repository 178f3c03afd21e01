package dev.pilotlight.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pilotlight.cli.data.Merged;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import one.convert.Arguments;
import one.convert.CallStack;
import one.convert.FlameGraph;

/** A self-contained page with async-profiler's flame graph. */
public final class FlamePage {
  private static final byte JAVA = 1;
  private static final byte MARKER = 2;
  private static final byte NATIVE = 4;
  private static final Pattern JAVA_METHOD =
      Pattern.compile("[^:/\\s]*\\.[A-Z$][^:/\\s]*\\.[^.]+|[A-Z][^:/\\s]*\\.[^.]+");

  private FlamePage() {}

  /** With a baseline, red has gained in share and blue has lost. */
  public static String of(Merged profile, Optional<Merged> baseline) throws IOException {
    FlameGraph graph = graph(profile, 1);
    baseline
        .filter(base -> base.total() > 0)
        .ifPresent(
            base -> graph.diff(graph(base, (double) profile.total() / (double) base.total())));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    graph.dump(bytes);
    String page = bytes.toString(UTF_8);

    // The library leaves "<" as it is in its list of names, where "</script>" would end the script.
    int names = page.indexOf("const cpool");
    int afterNames = page.indexOf("\n]", names);
    int end = page.lastIndexOf("</body>");
    String unit = profile.unit().matches("bytes|nanoseconds") ? profile.unit() : "";
    try (InputStream glue =
        requireNonNull(FlamePage.class.getResourceAsStream("flame-glue.html"))) {
      return page.substring(0, names)
          + page.substring(names, afterNames).replace("<", "\\x3c")
          + page.substring(afterNames, end)
          + new String(glue.readAllBytes(), UTF_8)
              .replace("$UNIT", unit)
              .replace("$SNAPSHOTS", Long.toString(profile.snapshots()))
          + page.substring(end);
    }
  }

  private static FlameGraph graph(Merged profile, double scale) {
    Arguments arguments = new Arguments();
    arguments.title = profile.type().replaceAll("[^\\w ]", "_");
    arguments.inverted = true;
    arguments.minwidth = 0.005;
    FlameGraph graph = new FlameGraph(arguments);
    Map<String, Map.Entry<String, Byte>> drawn = new HashMap<>();
    CallStack rootFirst = new CallStack();
    profile.forEachStack(
        (stack, value) -> {
          rootFirst.clear();
          // Its drawing recurses, and a browser's canvas has a greatest height.
          for (int i = Math.min(stack.size(), 1_500) - 1; i >= 0; i--) {
            var frame =
                drawn.computeIfAbsent(
                    stack.get(i),
                    name ->
                        Map.entry(
                            name.isEmpty() ? "?" : TextReport.printable(name),
                            JAVA_METHOD.matcher(name).matches()
                                ? JAVA
                                : name.contains("[") ? MARKER : NATIVE));
            rootFirst.push(frame.getKey(), frame.getValue());
          }
          graph.addSample(rootFirst, Math.max(0, Math.round((double) value * scale)));
        });
    return graph;
  }
}
