package dev.pilotlight.agent.aggregate;

import dev.pilotlight.exporter.model.Frame;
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
              "[./+]0x\\p{XDigit}+$", // any hidden class
              "(?<=\\$\\$Lambda)\\$\\d+",
              "(?<=\\$Proxy)\\d+",
              "(?<=^jdk\\.proxy)\\d+",
              "(?<=\\.Generated(Method|Constructor|SerializationConstructor)Accessor)\\d+",
              "(?<=CGLIB|ByGuice|Javassist)\\$\\$\\p{XDigit}+",
              "(?<=\\$(ByteBuddy|HibernateProxy|MockitoMock|auxiliary))\\$\\w+",
              "(?<=_\\$\\$_jvst)\\w+",
              "(?<=LambdaForm\\$(MH|DMH|BMH|VH))\\d+"));

  private static final Pattern MAY_BE_GENERATED = Pattern.compile("\\$|0x|Generated");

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
    String dotted = name.replace('/', '.');
    return MAY_BE_GENERATED.matcher(dotted).find()
        ? GENERATED.matcher(dotted).replaceAll("")
        : dotted;
  }

  public static Frame frameOf(StackTraceElement element) {
    return Frame.of(
        ofClass(element.getClassName()) + "." + element.getMethodName(),
        Objects.requireNonNullElse(element.getFileName(), ""),
        element.getLineNumber());
  }
}
