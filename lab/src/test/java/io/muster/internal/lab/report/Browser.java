package io.muster.internal.lab.report;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The Chromium on the PATH, headless and unable to look up any host. */
final class Browser implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    private final ChromeDriverService service;
    private final RemoteWebDriver driver;
    private final Path directory;

    /** Keeps pages, downloads and the profile in the directory. */
    Browser(Path directory) throws IOException {
        this.directory = directory;
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--user-data-dir=" + directory.resolve("profile"))
                .setExperimentalOption("prefs", Map.of("download.default_directory", directory.toString()));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium refuses to start its sandbox as root.
            options.addArguments("--no-sandbox");
        }
        options.setPageLoadTimeout(DEADLINE);
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "ALL"));
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(program("chromedriver"))
                .withTimeout(DEADLINE)
                .build();
        service.start();
        try {
            driver = new RemoteWebDriver(service.getUrl(), options, /* enableTracing= */ false);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
    }

    private static File program(String name) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        name + " is not on the PATH. On Debian, install chromium and chromium-driver."));
    }

    RemoteWebDriver driver() {
        return driver;
    }

    void show(String html, int width) throws IOException {
        Path page = Files.writeString(Files.createTempFile(directory, "page", ".html"), html);
        driver.manage().window().setSize(new Dimension(width, 1000));
        driver.get(page.toUri().toString());
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    List<String> texts(String selector) {
        return all(selector).stream()
                .map(each -> each.getDomProperty("textContent"))
                .toList();
    }

    /** What was logged since the last call, uncaught errors and refused requests included. */
    List<String> console() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Chromium gives a download its name once it is whole. */
    Path awaitDownload(String name) throws IOException, InterruptedException {
        Path file = directory.resolve(name);
        long end = System.nanoTime() + DEADLINE.toNanos();
        while (!Files.exists(file) || Files.size(file) == 0) {
            if (System.nanoTime() - end > 0) {
                throw new AssertionError(name + " was not saved within " + DEADLINE.toSeconds() + " s");
            }
            Thread.sleep(20);
        }
        return file;
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }
}
