package dev.pilotlight.agent.aggregate;

import dev.pilotlight.exporter.model.Frame;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Turns the JVM's class names into Java's, without the parts that differ from run to run. */
public final class StableNames {
  private static final Map<Character, String> PRIMITIVES =
      Map.of(
          'Z', "boolean", 'B', "byte", 'C', "char", 'S', "short", 'I', "int", 'J', "long", 'F',
          "float", 'D', "double");

  /** Each alternative matches just the part to leave out. */
  private static final Pattern GENERATED =
      Pattern.compile(
          String.join(
              "|",
              "(?<=\\$Proxy)\\d+",
              "(?<=^jdk\\.proxy)\\d+",
              "(?<=\\.Generated(Method|Constructor|SerializationConstructor)Accessor)\\d+",
              "(?<=CGLIB|ByGuice|Javassist)\\$\\$\\p{XDigit}+",
              "(?<=\\$(ByteBuddy|HibernateProxy|MockitoMock|auxiliary))\\$\\w+",
              "(?<=_\\$\\$_jvst)\\w+",
              "(?<=LambdaForm\\$(MH|DMH|BMH|VH))\\d+"));

  /** A name that the pattern changes has one of these. Looking is much faster than matching. */
  private static final List<String> SIGNS =
      List.of(
          "roxy",
          ".Generated",
          "CGLIB",
          "ByGuice",
          "Javassist",
          "$ByteBuddy",
          "$Mockito",
          "$auxiliary",
          "_jvst",
          "LambdaForm$");

  private static final String LAMBDA = "$$Lambda";
  private static final Pattern ADDRESS = Pattern.compile("[./+]0x\\p{XDigit}+");
  private static final Pattern NUMBER = Pattern.compile("\\$\\d+");

  private StableNames() {}

  /** Takes {@code java/lang/String}, {@code java.lang.String} or {@code [[Ljava/lang/String;}. */
  public static String ofClass(String name) {
    if (name.length() > 1 && name.charAt(0) == '[') {
      String element = name.substring(1);
      if (element.length() == 1) {
        return PRIMITIVES.getOrDefault(element.charAt(0), element) + "[]";
      }
      return ofClass(
              element.startsWith("L") && element.endsWith(";")
                  ? element.substring(1, element.length() - 1)
                  : element)
          + "[]";
    }
    // A hidden class ends with its address, and before JDK 21 a lambda has a number too.
    String stable = withoutEnding(name, name.lastIndexOf("0x") - 1, ADDRESS).replace('/', '.');
    int lambda = stable.indexOf(LAMBDA);
    stable = lambda < 0 ? stable : withoutEnding(stable, lambda + LAMBDA.length(), NUMBER);
    for (String sign : SIGNS) {
      if (stable.contains(sign)) {
        return GENERATED.matcher(stable).replaceAll("");
      }
    }
    return stable;
  }

  private static String withoutEnding(String name, int from, Pattern ending) {
    return from >= 0
            && from < name.length()
            && ending.matcher(name).region(from, name.length()).matches()
        ? name.substring(0, from)
        : name;
  }

  public static Frame frameOf(StackTraceElement element) {
    return Frame.of(
        ofClass(element.getClassName()) + "." + element.getMethodName(),
        Objects.requireNonNullElse(element.getFileName(), ""),
        element.getLineNumber());
  }
}
