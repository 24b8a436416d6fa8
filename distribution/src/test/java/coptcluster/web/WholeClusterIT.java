package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Races, tuning runs and reservations, over HTTP and in the dashboard. */
class WholeClusterIT {
  @TempDir static Path folder;
  private static TestDaemon daemon;
  private static Browser browser;
  private static ModellerPages pages;
  private static WebClient administrator;
  private static WebClient mia;

  @BeforeAll
  static void start() throws Exception {
    daemon =
        TestDaemon.start(
            folder,
            "PassWd = pencil\nAdminPassWd = quill\nNumToken = 2",
            WebClient.SECTION,
            "[Solver]\nInterruptGrace = 60\nDefaultEngine = highs");
    browser = new Browser(Files.createDirectory(folder.resolve("downloads")));
    pages = new ModellerPages(browser);
    administrator = WebClient.of(daemon).as("ops:quill").withToken();
    mia = administrator.as("mia:pencil").withToken();
    browser.logIn(administrator.base(), "ops", "quill");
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

  @AfterEach
  void noScriptHasFailed() {
    assertThat(browser.console()).allMatch(line -> line.contains("Failed to load resource"));
  }

  @Test
  void aRaceShowsAllItsRacersAndThenItsWinner() throws Exception {
    pages.openDialog(Files.writeString(folder.resolve("split.mps"), WebModels.endless()));
    pages.type("Race", "2");
    browser.find("dialog [type=checkbox][value=highs]").click();
    browser.press("Solve");
    String job = pages.awaitJob("Running");
    browser.awaitText("main", "RaceEngines = 2");
    browser.awaitRow(".race", "Racer 2", "Running", "HiGHS", daemon.address());
    browser.find(".race .chart canvas");
    browser.awaitFit(Browser.PHONE);

    String racer = null;
    for (JsonNode listed : administrator.get("jobs?state=RUNNING").json().required("jobs")) {
      racer = listed.required("part").asBoolean() ? listed.required("job").asText() : racer;
    }
    open(racer);
    browser.awaitText("This is a racer or a trial");
    pages.awaitTexts(".job-actions button", "Download log", "Interrupt");
    administrator.post("jobs/" + job + "/cancel", "").json();
    browser.awaitText("This racer or trial has ended");
    pages.awaitTexts(".job-actions button");

    JsonNode race = administrator.get("jobs/" + job + "?wait=60").json().required("race");
    open(job);
    browser.awaitRow(".race", "Racer " + race.required("winner").asInt(), "Winner");

    administrator.send(administrator.request("jobs/" + job).DELETE()).json();
    browser.driver().navigate().refresh();
    browser.awaitText("This job has been deleted, with its log");
  }

  @Test
  void aCurveEndsWithItsRacerAndARunningOnesGoesOn() {
    String racers =
        """
        [{status: 'LOST', points: [{seconds: 1, objective: 9, bound: null}, {seconds: 3, objective: 7, bound: 1}]},
         {status: 'RUNNING', points: [{seconds: 2, objective: 8, bound: 2}]},
         {status: 'RUNNING', points: [{seconds: 4, objective: 6, bound: 3}]}]
        """;
    assertThat(pages.evaluate("race-curves.js", "module.raceColumns(" + racers + ").slice(0, 4)"))
        .isEqualTo("[[1,2,3,4],[9,9,7,null],[null,null,1,null],[null,8,8,8]]");
  }

  @Test
  void aJobsModelIsTunedAndSolvedWithTheBestSettings() throws Exception {
    String solved = mia.submit("depots.lp", WebModels.small());
    mia.get("jobs/" + solved + "/par").assertRefused(404, ErrorCode.NOT_FOUND);
    open(solved);
    browser.press("Tune");
    browser.awaitText("dialog", "its seconds in all");
    pages.type("TuneTimeLimit", "600");
    pages.type("RelGap", "1%");
    browser.focused().sendKeys(Keys.ENTER);
    browser.awaitText(".tuning", "The defaults");
    String run = browser.address().replaceAll(".*/jobs/", "");
    administrator.post("jobs/" + run + "/cancel", "").json();

    JsonNode ended = administrator.get("jobs/" + run + "?wait=60").json();
    assertThat(ended.required("origin").asText()).isEqualTo(solved);
    browser.awaitText(".tuning .notice", ended.at("/tuning/conclusion").asText());
    assertThat(browser.text("main")).doesNotContain("Download solution", "Best solution");
    browser.awaitFit(Browser.PHONE);
    JsonNode best = ended.at("/tuning/best");
    assertThat(best.required("RelGap").asDouble()).isEqualTo(0.01);
    assertThat(administrator.get("jobs/" + run + "/par").text().lines().map(WholeClusterIT::name))
        .containsExactlyInAnyOrderElementsOf(
            best.properties().stream().map(Map.Entry::getKey).toList());

    browser.press("Solve with the best settings");
    browser.awaitText("dialog", "Stop after this many seconds");
    browser.press("Solve");
    JsonNode again = administrator.get("jobs/" + pages.awaitJob("Optimal")).json();
    assertThat(again.required("action").asText()).isEqualTo("solve");
    assertThat(again.required("parameters")).isEqualTo(best);
  }

  @Test
  void severalFilesAreTunedTogether() throws Exception {
    String model = WebModels.small();
    String both = "jobs?name=a.lp&size=%d&name=b.lp&size=%<d".formatted(model.length());
    mia.post(both, model + model).assertRefused(400, ErrorCode.INVALID);
    mia.post(both + "&action=tune", model).assertRefused(400, ErrorCode.INVALID);
    mia.post("jobs?action=tune&name=a.lp&name=b.lp", model).assertRefused(400, ErrorCode.INVALID);

    browser.visit("Jobs");
    browser.press("Tune a model");
    pages.choose(
        Files.writeString(folder.resolve("may.lp"), model),
        Files.writeString(folder.resolve("june.lp"), "\\ longer\n" + model));
    pages.type("TuneTimeLimit", "600");
    browser.press("Tune");
    browser.awaitText(".tuning", "The defaults");
    browser.awaitText("main dl", "may.lp\njune.lp");
    assertThat(pages.texts(".job-actions button")).doesNotContain("Download model");
    String run = "jobs/" + browser.address().replaceAll(".*/jobs/", "");
    administrator.post(run + "/cancel", "").json();
    assertThat(administrator.get(run + "?wait=60").json().required("error").isNull()).isTrue();
  }

  @Test
  void anAdministratorReservesTokensAndOthersSeeOnlyTheirOwnName() throws Exception {
    String night =
        """
        {"name": "night", "tokens": 1, "start": "+12h", "duration": "2h", "repeat": "daily",
         "users": ["mia", "bob"]}
        """;
    mia.post("reservations", night).assertRefused(403, ErrorCode.FORBIDDEN);
    for (String wrong : new String[] {"", "[]", night.replace("repeat", "repeats")}) {
      assertThat(administrator.post("reservations", wrong).status()).as(wrong).isEqualTo(400);
    }
    administrator
        .post("reservations", night.replace(": 1,", ": 3,"))
        .assertRefused(422, ErrorCode.LIMIT_EXCEEDED);
    administrator.post("reservations", night).json();
    assertThat(mia.get("reservations").text()).contains("night", "mia").doesNotContain("bob");
    mia.send(mia.request("reservations/night").DELETE()).assertRefused(403, ErrorCode.FORBIDDEN);

    browser.visit("Reservations");
    browser.awaitRow("main", "night", "Booked", "bob", "Daily");
    browser.press("Add a reservation");
    pages.field("name").sendKeys("rush", Keys.TAB, "3", Keys.TAB, "ann");
    pages.field("duration").sendKeys("3h", Keys.ENTER);
    browser.awaitText("dialog .notice", "does not fit");
    pages.type("tokens", "2");
    browser.press("Reserve the tokens");
    browser.awaitRow("main", "rush", "Active", "ann");
    administrator.command("settoken", "1");
    browser.press("7 days");
    browser.awaitRow("main", "rush", "Lacks 1 token");
    assertThat(browser.count(".track > [title^='night: 1 token']")).isEqualTo(7);
    assertThat(browser.count(".track > [title^='Lead time of night']")).isEqualTo(7);
    assertThat(browser.count(".sum > .lacking[title^='2 of 1 token']")).isOne();
    browser.awaitFit(Browser.PHONE);
    administrator.command("settoken", "2");

    browser.pressInRow("main", "rush", "Delete");
    browser.press("Delete the reservation");
    browser.awaitText("rush was deleted");
    administrator.send(administrator.request("reservations/night").DELETE()).json();
    administrator
        .send(administrator.request("reservations/night").DELETE())
        .assertRefused(404, ErrorCode.NOT_FOUND);
  }

  private static String name(String setting) {
    return setting.substring(0, setting.indexOf(' '));
  }

  private static void open(String job) {
    browser.open(administrator.base() + "/#/jobs/" + job);
  }
}
