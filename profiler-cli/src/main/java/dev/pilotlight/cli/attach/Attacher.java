package dev.pilotlight.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.pilotlight.cli.data.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Loads the agent into other JVMs. */
public final class Attacher {
  /** Of the jar's path and the arguments together, before JDK 24. */
  private static final int MAX_COMMAND_BYTES = 1_024;

  /** Each attempt that times out makes the JVM print a thread dump. */
  private static final int MAX_ATTEMPTS = 3;

  private static final int SIGQUIT_BIT = 1 << 2;

  private static final boolean HAS_PROC = Files.exists(Path.of("/proc/self"));

  private final Path jar;
  private final String arguments;

  /** {@code jar} is the path that the other JVM sees. */
  public Attacher(Path jar, String settings) throws BadInput {
    this.jar = jar;
    this.arguments =
        settings
            + System.getenv().entrySet().stream()
                .filter(variable -> variable.getKey().startsWith("OTEL_"))
                .map(variable -> "\n" + variable)
                .collect(Collectors.joining());
    if ((jar + "=" + arguments).getBytes(UTF_8).length >= MAX_COMMAND_BYTES) {
      throw new BadInput(
          "the settings and OTEL_* variables exceed the JVM's limit of 1,024 bytes; set some on the"
              + " application instead");
    }
  }

  public void attach(long pid) throws BadInput {
    if (HAS_PROC && !isReadyJvm(pid)) {
      throw new BadInput(
          "process " + pid + " is not a running JVM of this user that can be attached to");
    }
    try {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
      try {
        jvm.loadAgent(jar.toString(), arguments);
      } finally {
        jvm.detach();
      }
    } catch (IOException
        | AttachNotSupportedException
        | AgentLoadException
        | AgentInitializationException e) {
      throw new BadInput(
          "cannot attach to "
              + pid
              + " ("
              + e.getMessage()
              + "); it must see "
              + jar
              + ", and have a writable /tmp");
    }
    System.out.println("attached to " + pid);
  }

  /** A handle stands for a process's id and its start, so a restart under the same id is seen. */
  public void watch() throws BadInput, InterruptedException {
    if (!HAS_PROC) {
      throw new BadInput("--watch needs Linux; give a process id instead");
    }
    Map<ProcessHandle, Integer> attempts =
        new HashMap<>(Map.of(ProcessHandle.current(), MAX_ATTEMPTS));
    while (true) {
      attempts.keySet().removeIf(process -> !process.isAlive());
      for (ProcessHandle process : ProcessHandle.allProcesses().toList()) {
        // One that is seen for the first time gets a moment to start, or to turn out short-lived.
        if (attempts.getOrDefault(process, 0) < MAX_ATTEMPTS
            && isReadyJvm(process.pid())
            && attempts.putIfAbsent(process, 0) != null) {
          attempts.put(
              process, tryToAttach(process) ? MAX_ATTEMPTS : attempts.getOrDefault(process, 0) + 1);
        }
      }
      SECONDS.sleep(1);
    }
  }

  private boolean tryToAttach(ProcessHandle process) {
    try {
      attach(process.pid());
      return true;
    } catch (BadInput e) {
      System.err.println("pilotlight: " + e.getMessage());
      return false;
    }
  }

  /** Attaching sends SIGQUIT, which ends any process that does not handle it. */
  private static boolean isReadyJvm(long pid) {
    Path process = Path.of("/proc", Long.toString(pid));
    try {
      Matcher caught =
          Pattern.compile("SigCgt:\\s*\\p{XDigit}*(\\p{XDigit})\\n")
              .matcher(new String(Files.readAllBytes(process.resolve("status")), UTF_8));
      return Files.getOwner(process).equals(Files.getOwner(Path.of("/proc/self/")))
          && caught.find()
          && (Integer.parseInt(caught.group(1), 16) & SIGQUIT_BIT) != 0
          && new String(Files.readAllBytes(process.resolve("maps")), UTF_8).contains("/libjvm.so");
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }
}
