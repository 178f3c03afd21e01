package dev.pilotlight;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The entry point, and the only code that runs before the application's {@code main}. It starts a
 * thread and returns; lambdas and every other class that is slow to load stay out of it.
 */
public final class Agent implements Runnable {
  private static final String CORE = "dev.pilotlight.agent.Main";
  private static final long MAX_BLOCKING_MILLIS = 10_000;

  private static @Nullable ThreadGroup threads;
  private static @Nullable ClassLoader loader;

  private final String arguments;
  private final Instrumentation instrumentation;
  private final boolean attached;
  private final CountDownLatch mayProceed = new CountDownLatch(1);

  private Agent(@Nullable String arguments, Instrumentation instrumentation, boolean attached) {
    this.arguments = arguments == null ? "" : arguments;
    this.instrumentation = instrumentation;
    this.attached = attached;
  }

  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    new Agent(arguments, instrumentation, false).launch();
  }

  public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
    new Agent(arguments, instrumentation, true).launch();
  }

  private void launch() {
    try {
      String java = System.getProperty("java.specification.version", "");
      if (java.startsWith("1.") || Integer.parseInt(java) < 17) {
        say("not started: this is Java " + java + "; run on Java 17 or later");
        return;
      }
      // JAVA_TOOL_OPTIONS reaches jcmd, keytool and the like, which live in the JDK's own modules.
      String mainModule = System.getProperty("jdk.module.main", "");
      if (!attached
          && (mainModule.startsWith("jdk.") || mainModule.startsWith("java."))
          && !System.getProperty("sun.java.command", "").contains(".launcher.")) {
        return;
      }
      synchronized (Agent.class) {
        if (threads != null && !attached) {
          say("listed twice: the first -javaagent samples, and this one steps aside");
          return;
        }
        if (threads == null) {
          threads = new Threads();
        }
        Thread thread = new Thread(threads, this, "pilotlight-windows");
        thread.setDaemon(true);
        thread.start();
      }
      if (attached || mayBeBlocking()) {
        mayProceed.await(MAX_BLOCKING_MILLIS, MILLISECONDS);
      }
    } catch (Throwable e) {
      // Anything thrown from premain would abort the JVM.
      say("not started: " + e);
    }
  }

  /** Only a hint: the core reads the settings, and lets go at once if they say otherwise. */
  private boolean mayBeBlocking() {
    String everything = arguments + System.getProperties() + System.getenv();
    return everything.toLowerCase(Locale.ROOT).contains("blocking");
  }

  @Override
  public void run() {
    try {
      ClassLoader core = loader();
      Thread.currentThread().setContextClassLoader(core);
      Class.forName(CORE, true, core)
          .getMethod("start", String.class, Instrumentation.class, CountDownLatch.class)
          .invoke(null, arguments, instrumentation, mayProceed);
    } catch (Throwable e) {
      say("not started: " + (e.getCause() == null ? e : e.getCause()));
    } finally {
      mayProceed.countDown();
    }
  }

  private static synchronized ClassLoader loader() throws Exception {
    if (loader == null) {
      loader =
          new Loader(
              new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    }
    return loader;
  }

  private static void say(String message) {
    System.err.println("[pilotlight] " + message);
  }

  /** Keeps our threads out of the application's group, and away from its handler of exceptions. */
  private static final class Threads extends ThreadGroup {
    Threads() {
      super(root(), "pilotlight");
    }

    private static ThreadGroup root() {
      ThreadGroup group = Thread.currentThread().getThreadGroup();
      while (group.getParent() != null) {
        group = group.getParent();
      }
      return group;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable e) {
      try {
        say(thread.getName() + " failed: " + e);
      } catch (Throwable noRoomForTheMessage) {
        // The JVM would print a line of its own.
      }
    }
  }

  /**
   * Loads what the jar keeps as {@code pilotlight/<path>.data}, and otherwise sees only the JDK.
   */
  private static final class Loader extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    private final ZipFile jar;
    private final ProtectionDomain domain = Agent.class.getProtectionDomain();

    Loader(File jar) throws IOException, ReflectiveOperationException {
      super((ClassLoader) ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null));
      this.jar = new ZipFile(jar);
    }

    private @Nullable ZipEntry entry(String path) {
      return jar.getEntry("pilotlight/" + path + ".data");
    }

    /** Looks in the jar first, which spares the parents a failed search for each of our classes. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      ZipEntry entry =
          name.startsWith("dev.pilotlight.bridge.")
              ? null
              : entry(name.replace('.', '/') + ".class");
      if (entry == null) {
        return super.loadClass(name, resolve);
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : define(name, entry);
      }
    }

    private Class<?> define(String name, ZipEntry entry) throws ClassNotFoundException {
      byte[] bytes = new byte[(int) entry.getSize()];
      try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
        in.readFully(bytes);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
      return defineClass(name, bytes, 0, bytes.length, domain);
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String path) {
      try {
        ZipEntry entry = entry(path);
        return entry == null ? null : jar.getInputStream(entry);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
