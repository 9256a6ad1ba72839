package io.turnout.server.console;

import static org.awaitility.Awaitility.await;

import io.turnout.server.api.Api;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium, which notes its page's requests and errors. */
final class Chromium implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    final RemoteWebDriver page;
    private final Program driver;

    Chromium() throws IOException {
        int port = Ports.free(1)[0];
        driver = Program.start("chromedriver", "--port=" + port);
        ChromeOptions options = new ChromeOptions()
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-quic",
                        "--no-first-run",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,940");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // or it refuses to start
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
        try {
            driver.awaitLine("started successfully");
            page = new RemoteWebDriver(URI.create("http://127.0.0.1:" + port).toURL(), options, false);
        } catch (RuntimeException e) {
            driver.close();
            throw e;
        }
        page.manage().timeouts().implicitlyWait(PATIENCE);
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE).untilAsserted(assertion);
    }

    WebElement find(String selector) {
        return page.findElement(By.cssSelector(selector));
    }

    void press(String label) {
        page.findElement(By.xpath(
                        "//*[self::a or self::button][not(@disabled)][.='" + label + "' or @title='" + label + "']"))
                .click();
    }

    void type(String field, CharSequence... keys) {
        WebElement input = find("[name=" + field + "]");
        input.sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.BACK_SPACE);
        input.sendKeys(keys);
    }

    /** Reads in one step, since the page keeps replacing its elements. */
    @SuppressWarnings("unchecked")
    List<String> texts(String selector) {
        return (List<String>) page.executeScript(
                "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.textContent)",
                selector);
    }

    /** Returns the addresses asked for since the last call. */
    List<String> takeRequests() {
        return page.manage().logs().get("performance").getAll().stream()
                .map(entry -> Api.parse(entry.getMessage()).get("message"))
                .filter(message -> message.get("method").asText().equals("Network.requestWillBeSent"))
                .map(message -> message.at("/params/request/url").asText())
                .filter(url -> !url.equals("data:,")) // the blank page that a session starts on
                .toList();
    }

    /** Returns the warnings and errors since the last call, breaches of the page's policy among them. */
    List<String> takeErrors() {
        return page.manage().logs().get("browser").getAll().stream()
                .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        try (driver) {
            page.quit();
        }
    }
}
