package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.engines.RealCoptIT;
import coptcluster.kit.FaultyProxy;
import coptcluster.kit.Program;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.testing.CoptLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** A user who is no administrator works at a root that has no tokens, and two children. */
class ModellerIT {
  private static final String COMMON = "PassWd = pencil\nAdminPassWd = quill\nMaxModelMB = 1";

  /** A worker that is killed for stopping late writes no report. */
  private static final String SOLVER = "[Solver]\nInterruptGrace = 60\nDefaultEngine = highs";

  private static final String INFEASIBLE =
      """
      Minimize
       cost: wheat + barley + oats
      Subject To
       order: wheat + barley >= 12
       silo: barley <= 3
       aside: oats >= 1
      Bounds
       wheat <= 5
      End
      """;

  private static final String LARGE_OBJECTIVE =
      "Maximize\n profit: x\nSubject To\n cap: x <= 123456789012.75\nEnd\n";

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Browser browser;
  private static ModellerPages pages;
  private static WebClient administrator;

  /** The user of the browser, at the root and at a child. */
  private static WebClient atRoot;

  private static WebClient atChild;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser(Files.createDirectory(folder.resolve("downloads")));
    pages = new ModellerPages(browser);
    cluster = new TestCluster(folder);
    TestDaemon root = cluster.add("root", null, COMMON, "NumToken = 0", WebClient.SECTION, SOLVER);
    TestDaemon east =
        cluster.add("east", "root", COMMON, "NumToken = 1", WebClient.SECTION, SOLVER);
    cluster.add("west", "root", COMMON, "NumToken = 1", SOLVER);
    administrator = WebClient.of(root).as("ops:quill");
    browser.logIn(administrator.base(), "mia", "pencil");
    String secret = (String) browser.driver().executeScript("return localStorage.secret");
    atRoot = administrator.as("mia:pencil").withSecret(secret);
    atChild = WebClient.of(east).as("mia:pencil").withSecret(secret);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
    if (cluster != null) {
      cluster.close();
    }
  }

  @BeforeEach
  void openTheDashboard() {
    browser.resize(Browser.DESKTOP);
    browser.open("about:blank");
    browser.open(atRoot.base() + "/#/jobs");
  }

  @AfterEach
  void noScriptHasFailed() {
    assertThat(browser.console()).allMatch(line -> line.contains("Failed to load resource"));
  }

  @ParameterizedTest
  @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
  void anInfeasibleJobAtAChildExplainsItself(int width) throws Exception {
    browser.resize(width);
    open(atChild.submit("harvest.lp", INFEASIBLE));
    pages.awaitJob("Infeasible");
    assertThat(browser.driver().getTitle()).startsWith("harvest.lp");

    browser.press("Find the conflict");
    browser.awaitRow(".finding", "order", "≥ 12");
    browser.awaitRow(".finding", "wheat", "bound", "≤ 5");
    assertThat(pages.texts(".finding td.name")).containsExactlyInAnyOrder("order", "silo", "wheat");
    browser.press("Find the least relaxation");
    browser.awaitText("add up to 4,");
    browser.awaitFit(width);

    browser.driver().navigate().refresh();
    browser.awaitText("cannot all hold at once");
    browser.awaitText("add up to 4,");
    browser.press("The search’s job and log");
    pages.awaitJob("Conflict found");
    browser.awaitRow("main", "silo", "≤ 3");
  }

  @ParameterizedTest
  @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
  void aJobAtAChildIsBrowsedDownloadedAndRunAgain(int width) throws Exception {
    browser.resize(width);
    String name = "depots" + width + ".lp";
    String first = submit(atChild, name + "&engine=scip&set=relgap=0.00001", WebModels.small());
    open(first);
    pages.awaitJob("Optimal");
    browser.awaitText(".values", "open_south");
    browser.find("main [type=search]").sendKeys("OPEN_N");
    pages.awaitTexts(".values :is(dt, dd)", "open_north", "1");
    browser.awaitFit(width);
    browser.press("Download model");
    assertThat(downloaded(name)).isEqualTo(WebModels.small());

    browser.press("Run again");
    browser.awaitText("dialog", "Stop after this many seconds");
    assertThat(pages.field("engine").getDomProperty("value")).isEqualTo("scip");
    assertThat(pages.field("RelGap").getDomProperty("value")).isEqualTo("0.001%");
    pages.type("TimeLimit", "0,5e3");
    browser.press("Solve");
    browser.awaitText("main", "TimeLimit = 500");
    JsonNode second = atRoot.get("jobs/" + pages.awaitJob("Optimal")).json();
    assertThat(second.required("origin").asText()).isEqualTo(first);
    assertThat(second.required("engine").asText()).isEqualTo("scip");
    assertThat(second.at("/parameters/RelGap").asDouble()).isEqualTo(1e-5);
  }

  @ParameterizedTest
  @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
  void filesAndAGridMakeASweepWhoseResultsAreCompared(int width) throws Exception {
    browser.resize(width);
    String sweep = "april/" + width;
    pages.openDialog(file("=packing.lp", packing()), file("large.lp", LARGE_OBJECTIVE));
    pages.type("TimeLimit", "600");
    pages.addParameter("absgap", "within this amount", "0; 1e9");
    browser.awaitText(".size", "4 jobs (2 models, 2 × AbsGap). The limit is 1,000");
    pages.field("sweep").sendKeys(sweep);
    browser.requests();
    browser.press("Solve 4 jobs");

    browser.awaitText(".overview", "4 jobs: all ended. All have TimeLimit = 600.");
    assertThat(browser.requests()).filteredOn(asked -> asked.contains("/jobs?name=")).hasSize(2);
    assertThat(pages.texts("[data-label=AbsGap]"))
        .containsExactly("0", "1000000000", "0", "1000000000");
    assertThat(browser.count("[data-label=TimeLimit]")).isZero();
    // The first model is maximised, and the second has the same optimum both times.
    assertThat(pages.texts("[data-label=Objective]"))
        .map(text -> text.startsWith("Best"))
        .containsExactly(true, false, false, false);
    browser.awaitRow("main", "large.lp", "123456789012.75");
    browser.awaitFit(width);

    if (width == Browser.PHONE) {
      browser.find("option[value=Objective]").click();
      browser.press("Reverse");
    } else {
      browser.press("Objective");
      browser.press("Objective");
    }
    browser.driver().navigate().refresh();
    pages.awaitTexts("td a", "large.lp", "large.lp", "=packing.lp", "=packing.lp");
    browser.press("Download CSV");
    assertThat(downloaded("april_" + width + ".csv"))
        .hasLineCount(5)
        .contains("\"'=packing.lp\"", ",123456789012.75,", "\"AbsGap\",\"TimeLimit\"");

    browser.visit("Jobs");
    browser.awaitRow("main", "large.lp", "123456789012.75");
    browser.awaitFit(width);
    browser.press(sweep);
    browser.awaitText("h1", sweep);
  }

  @Test
  void aGapOfFiveIsQuestionedAndItsResultIsNoPlainOptimum() throws Exception {
    pages.openDialog(file("loose.mps", WebModels.endless()));
    pages.type("RelGap", "5");
    browser.press("Solve");
    browser.awaitText("dialog", "Did you mean 5%?");
    assertThat(browser.focused().getDomAttribute("name")).isEqualTo("RelGap");
    assertThat(jobsNamed("loose.mps")).isEmpty();
    browser.press("Use 5%");
    assertThat(pages.field("RelGap").getDomProperty("value")).isEqualTo("5%");

    pages.type("RelGap", "5" + Keys.ENTER);
    browser.press("Keep 500%");
    browser.press("Solve");
    pages.awaitJob("Within 100");
    browser.awaitText("may not be the best");
    assertThat(browser.count("main .badge.good")).isZero();
    for (String page : List.of("Jobs", "History")) {
      browser.visit(page);
      browser.awaitRow("main", "loose.mps", "Within 100");
    }
  }

  @Test
  void anOpenPageFollowsAStopARerunAndADeletionFromElsewhere() throws Exception {
    String job = atChild.submit("split.mps", WebModels.endless());
    open(job);
    browser.awaitText(".values", WebModels.MARKUP);
    browser.find(".tiles [data-start]");
    pages.pressByKey(".job-actions .danger");
    pages.pressByKey("dialog .danger");
    pages.awaitJob("Interrupted");
    assertThat(browser.focused().getText()).isEqualTo("Resume");
    browser.awaitText("pre", "Solving report");
    assertThat(pointsInThePlot()).isGreaterThan(1);

    administrator.post("commands/drain?node=" + cluster.node("east").address(), "").json();
    administrator.post("commands/drain?node=" + cluster.node("west").address(), "").json();
    try {
      atChild.post("jobs/" + job + "/rerun", "").json();
      pages.awaitJob("Waiting");
      assertThat(pointsInThePlot()).as("only the solution that is kept").isLessThanOrEqualTo(1);
    } finally {
      administrator.post("commands/resume?node=" + cluster.node("east").address(), "").json();
      administrator.post("commands/resume?node=" + cluster.node("west").address(), "").json();
    }
    pages.awaitJob("Running");

    atChild.post("jobs/" + job + "/cancel", "").json();
    pages.awaitJob("Interrupted");
    atChild.send(atChild.request("jobs/" + job).DELETE()).json();
    browser.awaitText("This job has been deleted");
  }

  @Test
  void aLostHomeIsNotTakenForALostServer() throws Exception {
    TestDaemon south = cluster.add("south", "root", COMMON, "NumToken = 0", WebClient.SECTION);
    WebClient atSouth = WebClient.of(south).as("mia:pencil").withSecret(atRoot.secret());
    open(atSouth.submit("far.lp", WebModels.small()));
    pages.awaitJob("Optimal");
    south.program().kill();
    try {
      browser.awaitText("as it was last heard of");
      browser.driver().navigate().refresh();
      browser.awaitText("The node that keeps this job does not answer");
      assertThat(browser.find("#offline").isDisplayed()).isFalse();
      browser.visit("Jobs");
      browser.awaitText("main .notice.warn", south.address());
    } finally {
      Program.eventually(
          "the loss", () -> administrator.get("status").json().path("lostNodes").asInt() == 1);
      administrator.command("dismissnode", south.address());
    }
  }

  @Test
  void aLostAnswerAndASecondPressMakeOneJob() throws Exception {
    try (FaultyProxy proxy = new FaultyProxy(WebClient.port(cluster.node("root")))) {
      browser.logIn("http://" + proxy.address(), "mia", "pencil");
      pages.openDialog(file("once.lp", WebModels.small()));
      loseAnAnswer(proxy, "once.lp");
      browser.press("Solve");
      assertThat(List.of(pages.awaitJob("Optimal"))).isEqualTo(jobsNamed("once.lp"));

      // Other settings are another job, even while the first is in doubt.
      pages.openDialog(file("twice.lp", WebModels.small()));
      loseAnAnswer(proxy, "twice.lp");
      pages.type("TimeLimit", "77");
      browser.press("Solve");
      browser.awaitText("main", "TimeLimit = 77");
      assertThat(jobsNamed("twice.lp")).hasSize(2);
      browser.open("about:blank");
    }
  }

  private static void loseAnAnswer(FaultyProxy proxy, String name) {
    proxy.limitDownwards(FaultyProxy.Fault.CUT, 0);
    browser.press("Solve");
    browser.awaitText("dialog", "may or may not have arrived");
    Program.eventually("the job", () -> jobsNamed(name).size() == 1);
    proxy.limitDownwards(FaultyProxy.Fault.CUT, Long.MAX_VALUE);
  }

  @Test
  void aRefusedSweepGoesOnWithTheFileThatWasSavedAgain() throws Exception {
    Path second = file("half-b.lp", "\\ padding\n".repeat(120_000) + WebModels.small());
    pages.openDialog(file("half-a.lp", WebModels.small()), second);
    pages.type("TimeLimit", "60 600");
    pages.pressByKey("dialog .primary");
    browser.awaitText("dialog", "Write 60600 for one number");
    pages.type("TimeLimit", "60, 600");
    pages.pressByKey("dialog .primary");
    browser.awaitText("dialog", "no model as large as half-b.lp: its limit is 1 MB");
    browser.awaitText("dialog", "has 2 of these 4 jobs");
    assertThat(browser.focused().getText()).isEqualTo("Solve 4 jobs");

    Files.setLastModifiedTime(Files.writeString(second, WebModels.small()), FileTime.fromMillis(0));
    browser.press("Solve 4 jobs");
    browser.awaitText("dialog", "was saved again or moved");
    assertThat(browser.text("dialog")).doesNotContain("reached", "No answer");
    pages.choose(second);
    browser.awaitText("dialog", "replaces the earlier choice");
    browser.press("Solve 4 jobs");
    browser.awaitText(".overview", "4 jobs: all ended");
    assertThat(jobsNamed("half-a.lp")).hasSize(2);
  }

  @Test
  void whatIsNoModelOrTooMuchIsStoppedInTheDialog() throws Exception {
    pages.openDialog(file("notes.txt", WebModels.small()), file("old.sol", "x 1\n"));
    browser.press("Solve 2 jobs");
    browser.awaitText(".models", "This does not look like a model");
    browser.awaitText(".models", "A .sol file holds no model");
    Program.eventually(
        "the focus", () -> browser.focused().getAccessibleName().equals("Remove notes.txt"));
    browser.find("[aria-label='Remove old.sol']").click();
    browser.press("It is an MPS or LP model");

    pages.addParameter("cuts bound", "CutLevel", "0,1,2,3");
    pages.chooseEngine("highs");
    browser.awaitText("dialog", "This engine has no CutLevel");
    browser.find("[aria-label='Remove CutLevel']").click();
    String many = "1 2 3 4 5 6 7 8 9 10 11";
    pages.type("TimeLimit", many);
    pages.type("RelGap", many.replace(" ", "% ") + "%");
    pages.addParameter("seed", "luck", many);
    browser.press("Solve 1,331 jobs");
    browser.awaitText("dialog", "too many to send");
    assertThat(jobsNamed("notes.txt")).isEmpty();
    assertThat(browser.text("#toast")).isEmpty();

    for (String parameter : List.of("TimeLimit", "RelGap", "RandSeed")) {
      pages.type(parameter, Keys.DELETE.toString());
    }
    browser.press("Solve");
    pages.awaitJob("Optimal");
  }

  @Test
  void aMessageKeepsItsFilesNameAndBackLeadsToTheSamePage() throws Exception {
    String first = atChild.submit("übersicht.lp", "Minimize\n x\nSubject To\n c: x >= @\nEnd\n");
    for (int copy = 0; copy < 50; copy++) {
      atRoot.post("jobs/" + first + "/copy", "").json();
    }
    browser.find("[type=search]").sendKeys("ÜBERSICHT");
    Program.eventually("the search", () -> browser.address().contains("search="));
    browser.press("Next");
    pages.awaitTexts("td a", "übersicht.lp");
    browser.press("übersicht.lp");
    pages.awaitJob("Failed");
    assertThat(browser.text("main .notice.bad")).startsWith("übersicht.lp");

    browser.back();
    browser.awaitText("Page 2");
    pages.awaitTexts("td a", "übersicht.lp");
  }

  @Test
  void coptOnOneChildIsOfferedWithItsOwnParameters() throws Exception {
    String version = RealCoptIT.install(cluster.node("west").folder(), CoptLibraries.newestReal());
    Program.eventually("COPT", () -> atRoot.get("parameters?engine=COPT").status() == 200);
    Program.eventually(
        "the root to hear of it", () -> atRoot.get("cluster").text().contains("copt:" + version));
    pages.openDialog(file("on-copt.lp", INFEASIBLE));
    pages.chooseEngine("copt");
    pages.addParameter("diving", "DivingHeurLevel", "2");
    browser.press("Solve");

    pages.awaitJob("Infeasible");
    browser.awaitText("main", "COPT " + version);
    browser.awaitText("pre", "DivingHeurLevel");
    browser.press("Find the conflict");
    browser.awaitRow(".finding", "silo", "≤ 3");
  }

  @Test
  void theDefaultEngineAlsoListsWhatItPassesOn() throws Exception {
    JsonNode usual = atRoot.get("parameters").json();
    assertThat(usual.required("engine").asText()).isEqualTo("highs");
    assertThat(usual.required("engines").toString()).contains("highs:", "scip:");
    assertThat(usual.findValuesAsText("name")).startsWith("TimeLimit").contains("CutLevel");
    assertThat(atRoot.get("parameters?engine=highs").json().findValuesAsText("name"))
        .contains("MemLimit")
        .doesNotContain("CutLevel");
    atRoot.get("parameters?engine=highs:0").assertRefused(422, ErrorCode.ENGINE_UNAVAILABLE);
  }

  @Test
  void valuesAreReadAsTheyWereMeantOrNotAtAll() {
    assertThat(read("RelGap", "7 %")).isEqualTo("[0.07]");
    assertThat(read("relgap", " 0,01 ")).isEqualTo("[0.01]");
    assertThat(read("RelGap", "0,5%,1,5%")).isEqualTo("[0.005,0.015]");
    assertThat(read("RelGap", "0.01,1E-3; 1%")).isEqualTo("[0.01,0.001]");
    assertThat(read("NodeLimit", "−1,0,1")).isEqualTo("[-1,0,1]");
    assertThat(read("TimeLimit", "1,5")).contains("Write 1.5 or 1; 5.");
    assertThat(read("TimeLimit", "3,600")).contains("Write 3600 for one large number");
    assertThat(read("TimeLimit", "1.000,5")).contains("can be read in several ways");
    assertThat(read("RelGap", "0,01,0,02")).contains("can be read in several ways");
    assertThat(read("TimeLimit", "10 min")).contains("is not a number");
    assertThat(read("TimeLimit", "5%")).contains("not a percentage");
    assertThat(read("NodeLimit", "1.000")).contains("whole number");
    assertThat(read("NodeLimit", "-2")).contains("a whole number from -1, not -2");
  }

  private static String read(String name, String text) {
    return pages.evaluate(
        "parameter-values.js",
        """
        (({problem, values}) => problem ?? values)(module.readValues('%s', '%s',
            {name: '%2$s', integer: %s, minimum: -1, maximum: 1e20}))"""
            .formatted(text, name, name.equals("NodeLimit")));
  }

  @Test
  void aJobThatHasReportedNothingHasBeenSolvingSinceItsStart() {
    String job = "{status: 'RUNNING', seconds: null, attempts: 1, started: '2001-01-01T10:00:00Z'}";
    String time =
        "(module.noteServerTime({time: '2001-01-01T12:30:01Z'}), module.solvingTime(%s).textContent)";

    assertThat(pages.evaluate("solving-time.js", time.formatted(job))).contains("2 h 30 min");
  }

  @Test
  void onlyJobsOfTheSameModelCompeteForTheBest() {
    String jobs =
        """
        [['low', 'A', 'minimize', 1], ['high', 'A', 'minimize', 2], ['tie', 'A', 'minimize', 1 + 1e-12],
         ['less', 'B', 'maximize', 5], ['more', 'B', 'maximize', 6], ['wrong', 'B', 'maximize', 7, 'NUMERICAL'],
         ['alone', 'C', 'minimize', 0], ['old', null, 'minimize', 1], ['older', null, 'minimize', 2]]
        .map(([job, modelChecksum, direction, objective, status]) => ({job, name: 'same.lp', modelChecksum, direction, objective, status}))""";

    assertThat(pages.evaluate("sweep-results.js", "[...module.bestJobs(" + jobs + ")]"))
        .isEqualTo("[\"low\",\"tie\",\"more\"]");
  }

  /** A knapsack to be maximised, whose first solution is not its best. */
  private static String packing() {
    StringBuilder value = new StringBuilder();
    StringBuilder weight = new StringBuilder();
    StringBuilder names = new StringBuilder();
    for (int item = 1; item <= 20; item++) {
      value.append(" + %d x%d".formatted(100 + item * 37 % 61, item));
      weight.append(" + %d x%d".formatted(90 + item * 53 % 71, item));
      names.append(" x" + item);
    }
    return "Maximize\n value:%s\nSubject To\n weight:%s <= 1111\nBinaries\n%s\nEnd\n"
        .formatted(value, weight, names);
  }

  private static int pointsInThePlot() {
    return Integer.parseInt(browser.find(".chart").getDomAttribute("data-points"));
  }

  private static void open(String job) {
    browser.open(atRoot.base() + "/#/jobs/" + job);
  }

  private static String submit(WebClient web, String nameAndQuery, String model) throws Exception {
    return web.post("jobs?name=" + nameAndQuery, model).json().required("job").asText();
  }

  /** The ids of the jobs whose model has this name. */
  private static List<String> jobsNamed(String name) throws Exception {
    return administrator.get("jobs?search=" + name).json().findValuesAsText("job");
  }

  private static Path file(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }

  private static String downloaded(String name) throws IOException {
    Path file = folder.resolve("downloads").resolve(name);
    Program.eventually("the download of " + name, () -> Files.exists(file) && Files.size(file) > 0);
    return Files.readString(file);
  }
}
