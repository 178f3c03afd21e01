package dev.pilotlight.agent;

import dev.pilotlight.agent.config.Environment;
import dev.pilotlight.agent.config.Setting;
import dev.pilotlight.agent.config.Settings;
import dev.pilotlight.exporter.log.Log;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What other threads ask of the window thread: to take new arguments, or to finish. Thread-safe.
 */
final class Control {
  private final Environment environment;
  private final Queue<CountDownLatch> callers = new ConcurrentLinkedQueue<>();
  private final Thread windowThread = Thread.currentThread();
  private volatile String arguments;
  private volatile boolean interrupted;
  private volatile boolean exiting;

  // Owned by the window thread.
  private @Nullable Settings settings;
  private String settingsSource = "";
  private String fileText = "";

  /** Call it on the window thread. */
  Control(String arguments, Environment environment, CountDownLatch caller) {
    this.arguments = arguments;
    this.environment = environment;
    callers.add(caller);
  }

  /** Replaces the agent's arguments. The caller is let go once they are in force. */
  void attach(String newArguments, CountDownLatch caller) {
    arguments = newArguments;
    callers.add(caller);
    wake();
  }

  void exit() {
    exiting = true;
    wake();
  }

  private void wake() {
    interrupted = true;
    LockSupport.unpark(windowThread);
  }

  boolean isExiting() {
    return exiting;
  }

  void letCallersProceed() {
    for (CountDownLatch caller = callers.poll(); caller != null; caller = callers.poll()) {
      caller.countDown();
    }
  }

  /**
   * Returns false, early, if there is a request. It allocates nothing, so it works in a full heap.
   */
  boolean sleep(long nanos) {
    long endNanos = System.nanoTime() + nanos;
    while (!interrupted && endNanos - System.nanoTime() > 0) {
      Thread.interrupted(); // Applications interrupt threads that they do not own.
      LockSupport.parkNanos(endNanos - System.nanoTime());
    }
    boolean undisturbed = !interrupted;
    interrupted = exiting;
    return undisturbed;
  }

  /** The settings as they stand now, with the settings file read again. */
  Settings readSettings() {
    String current = arguments;
    if (settings == null || !current.equals(settingsSource)) {
      settingsSource = current;
      fileText = "";
      settings = Settings.read(current, fileText, environment);
    }
    String text = settings.get(Setting.SETTINGS_FILE).map(this::read).orElse("");
    if (!text.equals(fileText)) {
      fileText = text;
      settings = Settings.read(current, text, environment);
    }
    return settings;
  }

  /** A missing file is an empty one. One that cannot be read changes nothing. */
  private String read(Path file) {
    try {
      if (Files.size(file) > 65_536) {
        throw new IOException("it is larger than 64 KiB");
      }
      return Files.readString(file);
    } catch (NoSuchFileException e) {
      return "";
    } catch (IOException e) {
      Log.once(
          "cannot read settings.file "
              + file
              + ": "
              + (e instanceof CharacterCodingException ? "save it as UTF-8" : e.getMessage()));
      return fileText;
    }
  }
}
