package dev.pilotlight.agent.jvm;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;

/**
 * Runs what {@code jcmd} runs, without the platform MBeanServer that the public route would create.
 */
public final class DiagnosticCommands {
  private final Object bean;
  private final Method execute;

  public DiagnosticCommands(Internals internals) throws ReflectiveOperationException {
    Class<?> type = internals.open("com.sun.management.internal.DiagnosticCommandImpl");
    Method instance = type.getDeclaredMethod("getDiagnosticCommandMBean");
    instance.setAccessible(true);
    bean = instance.invoke(null);
    execute = type.getDeclaredMethod("executeDiagnosticCommand", String.class);
    execute.setAccessible(true);
  }

  /** The value of a {@code -XX} flag, which this JVM must have. */
  public static String vmOption(String name) {
    return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .getVMOption(name)
        .getValue();
  }

  public String execute(String command) throws IOException {
    try {
      return (String) execute.invoke(bean, command);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e.getCause());
    }
  }
}
