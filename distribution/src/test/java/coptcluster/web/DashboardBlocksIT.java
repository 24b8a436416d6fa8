package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** The blocks that all pages are built of, each by itself in a real browser. */
class DashboardBlocksIT {
  @TempDir static Path folder;
  private static Browser browser;
  private static TestDaemon daemon;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser(folder);
    daemon = TestDaemon.start(folder, "NumToken = 0", WebClient.SECTION);
    browser.open(WebClient.of(daemon).base());
    run(
        """
        const names = ['chart', 'clock', 'dialogs', 'dom', 'view', 'words'];
        return Promise.all(names.map(name => import(`/assets/${name}.js`)))
            .then(modules => void Object.assign(window, {main: document.querySelector('main')}, ...modules));
        """);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
    if (daemon != null) {
      daemon.close();
    }
  }

  @BeforeEach
  void clearThePage() {
    browser.resize(Browser.DESKTOP);
    run("main.replaceChildren()");
  }

  private static Object run(String script) {
    return browser.driver().executeScript(script);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          figure(12345678901)                          | 12345678901
          figure(123456789012.75)                      | 123456789012.75
          figure(123456789012345.5)                    | 123456789012345.5
          figure(-9007199254740991)                    | -9007199254740991
          figure(2 ** 64)                              | 1.8446744073709552e+19
          figure(30.999999999999996)                   | 31
          figure(66.9999999999997)                     | 67
          figure(100000000000.01)                      | 100000000000.01
          figure(1.000000000002)                       | 1.000000000002
          figure(0.1 + 0.2)                            | 0.3
          figure(999999999999.9999)                    | 999999999999.9999
          figure(-0)                                   | 0
          duration(59.9)                               | 59 s
          plural(1, 'token')                           | 1 token
          plural(1200, 'token')                        | 1,200 tokens
          sentence('the node is draining')             | The node is draining
          sentence('plan.mps has two objectives')      | plan.mps has two objectives
          sentence('plan: line 3')                     | plan: line 3
          sentence('ann has 2 tokens', 'ann')          | ann has 2 tokens
          shortened('plan-for-the-north-2031.lp', 16)  | plan-fo…-2031.lp
          """)
  void figuresAndNamesAreWrittenTruly(String call, String expected) {
    assertThat(run("return " + call)).isEqualTo(expected);
  }

  @Test
  void theFocusStaysWithItsRowAndNeverPassesToAnotherRowsButton() {
    run(
        """
        window.draw = (...rows) => fill(main, table([['Name', row => h('button', {onclick: () => window.pressed = row}, 'Stop')]], rows, row => row));
        draw('a', 'b');
        main.querySelectorAll('button')[1].focus();
        draw('b', 'c', 'a');
        """);
    browser.focused().sendKeys(Keys.ENTER);
    assertThat(run("return pressed")).isEqualTo("b");

    run("draw('c', 'a')");
    assertThat(browser.focused().getTagName()).isEqualTo("tbody");
  }

  @Test
  void aFocusedButtonSurvivesNewNeighboursAndBeingDisabled() {
    run(
        """
        window.presses = 0;
        window.draw = (disabled, ...before) => fill(main, before.map(label => h('button', label)), h('button', {disabled, onclick: () => presses++}, 'Next'));
        draw(false);
        main.firstChild.focus();
        draw(true, 'Previous');
        """);
    browser.focused().sendKeys(Keys.ENTER);
    assertThat(browser.focused().getText()).isEqualTo("Next");
    assertThat(run("return presses")).isEqualTo(0L);

    run("draw(false)");
    browser.focused().sendKeys(Keys.ENTER);
    assertThat(run("return presses")).isEqualTo(1L);
  }

  @Test
  void typedTextSurvivesAnUpdate() {
    run("fill(main, h('label', 'Before', h('input', {value: '1'})))");
    browser.find("main input").sendKeys(Keys.END, "2");
    run("fill(main, notice('warn', 'News'), h('label', 'After', h('input', {value: '1'})))");
    assertThat(browser.focused().getDomProperty("value")).isEqualTo("12");
  }

  @Test
  void aNarrowTableShowsEveryCellAndTheEndsOfLongNames() {
    browser.resize(Browser.PHONE);
    run(
        """
        const names = ['1', '2'].map(end => 'plan'.repeat(40) + end);
        fill(main, table([['Model', name => name, 'name'], ['Objective', () => figure(123456789012.75), 'number']], names));
        """);
    browser.awaitFit(Browser.PHONE);
    browser.awaitRow("main", "plan2", "123456789012.75");
    assertThat(
            run(
                "return [...main.querySelectorAll('td')].some(td => td.scrollWidth > td.clientWidth)"))
        .isEqualTo(false);
  }

  @Test
  void aSolvingTimeGoesOnWhileReportsRepeatTheSameFigure() {
    run("window.time = stopwatch()");
    Program.eventually(
        "a later time",
        () -> !"41 s".equals(run("fill(main, time(41.9, true)); return main.textContent")));
    String shown = browser.text("main");
    Program.eventually("a tick with no report", () -> !browser.text("main").equals(shown));
  }

  @Test
  void aFailureDoesNotLookLikeASuccess() {
    run("return attempt(Promise.resolve(), 'Done.')");
    String success = browser.find("#toast p").getCssValue("background-color");
    run("return attempt(Promise.reject(new Error('it broke')), 'Done.')");
    assertThat(browser.text("#toast [role=alert]")).isEqualTo("It broke");
    assertThat(browser.find("#toast p").getCssValue("background-color")).isNotEqualTo(success);
  }

  @Test
  void aBarChartStacksItsSeriesAndSumsTheSmallest() {
    run(
        """
        const series = [1, 2, 3, 4, 5, 6, 7, 8, 9].map(size => ({label: `user${size}`, values: [size, 0]}));
        fill(main, barChart({label: 'Usage', categories: ['Monday', 'Tuesday'], series}));
        """);
    assertThat(browser.text(".scale").lines()).containsExactly("45", "22.5", "0");
    assertThat(
            run(
                "return [...main.querySelectorAll('.series-0[title], .series-7[title]')].map(each => each.title)"))
        .isEqualTo(List.of("Monday\nuser9: 9", "Monday\n2 others: 3"));
  }
}
