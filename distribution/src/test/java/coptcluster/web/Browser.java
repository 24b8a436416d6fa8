package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.kit.Program;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/**
 * Headless Chromium, which can look up no name and saves downloads in a folder. Its profile is for
 * the driver to delete, since it is written to until after the end.
 */
final class Browser implements AutoCloseable {
  static final int DESKTOP = 1280;
  static final int PHONE = 380;

  private final ChromeDriver driver;
  private int width = DESKTOP;

  Browser(Path folder) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Prerequisites.program("chromium").toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,900")
            .setExperimentalOption(
                "prefs",
                Map.of(
                    "download.default_directory", folder.toString(),
                    "credentials_enable_service", false,
                    "profile.password_manager_leak_detection", false));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // It does not start as root otherwise.
    }
    options.setAcceptInsecureCerts(true); // The tests issue their own certificates.
    options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING", "performance", "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Prerequisites.program("chromedriver").toFile())
                .withTimeout(Program.PATIENCE)
                .build(),
            options);
  }

  ChromeDriver driver() {
    return driver;
  }

  void open(String address) {
    driver.get(address);
  }

  /** The page redraws itself, so an element may be gone by the time that it is used. */
  private static ConditionFactory patiently() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .atMost(Program.PATIENCE)
        .ignoreExceptionsInstanceOf(WebDriverException.class);
  }

  /** Waits until there is one. */
  WebElement find(String selector) {
    return patiently().until(() -> driver.findElement(By.cssSelector(selector)), Objects::nonNull);
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  /** Waits until it can be pressed. */
  void press(String label) {
    By target = By.xpath("(//button[not(@disabled)]|//a)[.='" + label + "']");
    patiently().untilAsserted(() -> driver.findElement(target).click());
  }

  /** Waits until a button in a table's row can be pressed. The row is known by some of its text. */
  void pressInRow(String table, String text, String label) {
    By button = By.xpath(".//button[not(@disabled)][.='" + label + "']");
    patiently().untilAsserted(() -> row(table, text).findElement(button).click());
  }

  /** Waits until the first row that shows {@code text} also shows all of {@code more}. */
  void awaitRow(String table, String text, String... more) {
    patiently().untilAsserted(() -> assertThat(row(table, text).getText()).contains(more));
  }

  private WebElement row(String table, String text) {
    Pattern whole = Pattern.compile(Pattern.quote(text) + "(?!\\d)");
    return driver.findElements(By.cssSelector(table + " tbody tr")).stream()
        .filter(row -> whole.matcher(row.getText()).find())
        .findFirst()
        .orElseThrow(() -> new AssertionError("no row with " + text + " in:\n" + text("main")));
  }

  String text(String selector) {
    return find(selector).getText();
  }

  void awaitNone(String selector) {
    patiently().alias("no " + selector).until(() -> count(selector) == 0);
  }

  WebElement focused() {
    return driver.switchTo().activeElement();
  }

  void logIn(String base, String name, String secret) {
    open(base);
    find("[name=user]").sendKeys(name, Keys.TAB, secret, Keys.ENTER);
    awaitText("Log out");
  }

  /** Goes to a page by the menu, and waits until it has replaced the one before. */
  void visit(String page) {
    press(page);
    awaitText("nav [aria-current]", page);
  }

  String address() {
    return driver.getCurrentUrl();
  }

  void back() {
    driver.navigate().back();
  }

  /** Drops a file on the page, as from a file manager. */
  void drop(String name, String content) {
    driver.executeScript(
        """
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[1]], arguments[0]));
        document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));
        """,
        name,
        content);
  }

  void awaitText(String text) {
    awaitText("body", text);
  }

  /** Waits until the first match of the selector shows the text. */
  void awaitText(String selector, String text) {
    patiently()
        .untilAsserted(
            () ->
                assertThat(driver.findElement(By.cssSelector(selector)).getText()).contains(text));
  }

  /** The warnings and errors since the last call, which include all that a policy blocked. */
  List<String> console() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** The web addresses that were asked for since the last call. */
  List<String> requests() throws IOException {
    List<String> addresses = new ArrayList<>();
    ObjectMapper json = new ObjectMapper();
    for (LogEntry entry : driver.manage().logs().get("performance")) {
      addresses.add(json.readTree(entry.getMessage()).at("/message/params/request/url").asText());
    }
    return addresses.stream().filter(address -> address.startsWith("http")).toList();
  }

  /** Gives the screen this width from now on. */
  void resize(int pixels) {
    width = pixels;
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", pixels, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    patiently()
        .until(
            () ->
                Boolean.TRUE.equals(
                    driver.executeScript("return innerWidth === arguments[0]", pixels)));
  }

  /** Fails unless the page and its tables come to need no scrolling sideways at this width. */
  void awaitFit(int pixels) {
    int before = width;
    resize(pixels);
    String fits =
        "return [...document.querySelectorAll('html, .scroll:has(> .list)')].every(each => each.scrollWidth <= each.clientWidth)";
    patiently()
        .alias("a page that fits " + pixels + " pixels")
        .until(() -> Boolean.TRUE.equals(driver.executeScript(fits)));
    resize(before);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
