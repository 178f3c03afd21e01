package dev.pilotlight.agent.gc;

import dev.pilotlight.agent.jvm.Internals;
import java.io.IOException;
import java.lang.reflect.Method;

/**
 * Runs what {@code jcmd} runs, without the platform MBeanServer that the public route would create.
 */
final class DiagnosticCommands {
  private final Object bean;
  private final Method execute;

  DiagnosticCommands(Internals internals) throws ReflectiveOperationException {
    Class<?> type = internals.open("com.sun.management.internal.DiagnosticCommandImpl");
    Method instance = type.getDeclaredMethod("getDiagnosticCommandMBean");
    instance.setAccessible(true);
    bean = instance.invoke(null);
    execute = type.getDeclaredMethod("executeDiagnosticCommand", String.class);
    execute.setAccessible(true);
  }

  String execute(String command) throws IOException {
    try {
      return (String) execute.invoke(bean, command);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e.getCause());
    }
  }
}
