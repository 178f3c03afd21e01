package dev.pilotlight.harness;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** One page of the machine's own Chromium, which notes every error. */
public final class Chromium implements AutoCloseable {
  public final List<String> errors = new CopyOnWriteArrayList<>();
  public final Page page;

  private final Playwright playwright =
      Playwright.create(
          new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));

  public Chromium(Path program) {
    page =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(program)
                    .setArgs(
                        List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE"
                                + " 127.0.0.1")))
            .newPage();
    page.setViewportSize(1440, 860);
    page.onPageError(errors::add);
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")) {
            errors.add(message.text());
          }
        });
  }

  /** Waits until the viewer's flame graph has been drawn for the page's address. */
  public void awaitFlameGraph() {
    page.waitForFunction(
        "() => { const flame = document.getElementById('flame').contentWindow, same = name => new"
            + " URLSearchParams(flame.location.search).get(name) === new"
            + " URLSearchParams(location.search).get(name); return flame.show && ['type', 'range',"
            + " 'base', 'pool'].every(same); }");
  }

  @Override
  public void close() {
    playwright.close();
  }
}
