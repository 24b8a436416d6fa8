package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** What a modeller does in the dashboard, in steps that several tests share. */
record ModellerPages(Browser browser) {
  void choose(Path... files) {
    browser
        .find("dialog [type=file]")
        .sendKeys(Stream.of(files).map(Path::toString).collect(Collectors.joining("\n")));
  }

  /** Opens the dialog, and waits for the engine's parameters. */
  void openDialog(Path... files) {
    browser.press("Solve a model");
    browser.awaitText("dialog", "Stop after this many seconds");
    choose(files);
  }

  void chooseEngine(String engine) {
    browser.find("dialog option[value='" + engine + "']").click();
  }

  void type(String parameter, String text) {
    field(parameter).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
  }

  WebElement field(String name) {
    return browser.find("dialog [name=" + name + "]");
  }

  /** Finds a parameter in the engine's list, and types its values where the focus then is. */
  void addParameter(String search, String meaning, String text) {
    WebElement more = browser.find("dialog summary");
    // On a phone it lies behind the dialog's buttons, and the driver would not scroll for that.
    browser.driver().executeScript("arguments[0].scrollIntoView({block: 'center'})", more);
    more.click();
    browser.find("dialog [type=search]").sendKeys(search);
    browser.awaitText(".choices button", meaning);
    browser.focused().sendKeys(Keys.ENTER);
    browser.focused().sendKeys(text);
  }

  /** Presses a button as a keyboard does, so that it has the focus. */
  void pressByKey(String selector) {
    browser.find(selector).sendKeys(Keys.ENTER);
  }

  /** The id of the job whose page shows, once that has this status. */
  String awaitJob(String status) {
    browser.awaitNone("dialog");
    browser.awaitText("h1 + .badge", status);
    return browser.address().replaceAll(".*/jobs/|\\?.*", "");
  }

  /** Read in one step, since a live table changes between two. */
  List<String> texts(String selector) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)";
    return ((List<?>) browser.driver().executeScript(script, selector))
        .stream().map(String::valueOf).toList();
  }

  void awaitTexts(String selector, String... expected) {
    Program.eventually(
        selector + " to be " + List.of(expected), () -> texts(selector).equals(List.of(expected)));
  }

  /** The JSON of an expression, in which {@code module} is one of the dashboard's. */
  String evaluate(String module, String expression) {
    Object json =
        browser
            .driver()
            .executeScript(
                "return import('/assets/%s').then(module => JSON.stringify(%s))"
                    .formatted(module, expression));
    assertThat(json).as(expression).isNotNull();
    return json.toString();
  }
}
