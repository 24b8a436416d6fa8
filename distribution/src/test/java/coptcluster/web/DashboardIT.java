package coptcluster.web;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DashboardIT {
  private static final String MARKUP = WebModels.MARKUP;

  /** A worker that is killed for stopping late writes no report. */
  private static final String PATIENT_SOLVER = "[Solver]\nInterruptGrace = 60";

  @TempDir Path folder;

  @Test
  void aModelIsUploadedWatchedInterruptedAndDownloaded() throws Exception {
    try (Browser browser = new Browser(folder);
        TestDaemon daemon =
            TestDaemon.start(
                folder.resolve("node"), "PassWd = pencil", WebClient.SECTION, PATIENT_SOLVER)) {
      WebClient web = WebClient.of(daemon).as("root:pencil");
      browser.logIn(web.base(), MARKUP, "pencil");
      browser.awaitText("No job has ended yet");
      browser.visit("Nodes");
      browser.awaitText("This node");
      browser.press("Drain");
      browser.press("Drain the node");
      browser.awaitText("Draining");

      browser.press("Solve a model");
      browser
          .find("[type=file]")
          .sendKeys(Files.writeString(folder.resolve("split.mps"), WebModels.endless()).toString());
      browser.find("[name=TimeLimit]").sendKeys("600");
      browser.press("Solve");
      browser.awaitText("TimeLimit = 600");
      browser.awaitText("Waiting");
      assertThat(browser.find("pre").getText()).isEmpty();
      assertThat(points(browser)).isZero();
      web.command("resume");
      browser.awaitText("Running HiGHS");
      int before = points(browser);
      Program.eventually("a growing plot", () -> points(browser) > before + 1);
      Program.eventually("a solution", () -> browser.count(".job-actions button:disabled") == 0);
      browser.press("Interrupt");
      browser.press("Stop the job");
      browser.awaitText("Interrupted");
      browser.awaitText("Solving report");
      browser.press("Download solution");
      Path solution = folder.resolve("split.sol");
      Program.eventually(
          "the download",
          () -> Files.exists(solution) && Files.readString(solution).contains(MARKUP + "69"));
      assertShownAsText(browser);

      web.command("drain");
      browser.press("Resume");
      browser.awaitText("Waiting");
      browser.press("Cancel");
      browser.press("Stop the job");
      browser.press("Delete");
      browser.press("Delete the job");
      browser.awaitText("No jobs yet");
      web.command("resume");

      // The reader's complaint puts a variable's name into the job's page and its log.
      String bad =
          web.submit(
              MARKUP + ".mps",
              WebModels.endless().replace("ENDATA", " UP bound x " + MARKUP + "\nENDATA"));
      browser.open(web.base() + "/#/jobs/" + bad);
      browser.awaitText(".notice.bad", MARKUP);
      browser.awaitText("pre", MARKUP);
      assertShownAsText(browser);
      for (String page : List.of("Jobs", "History", "Overview")) {
        browser.visit(page);
        assertShownAsText(browser);
      }
      browser.visit("Queue");
      browser.awaitText("Nothing is waiting");
      assertThat(browser.console()).isEmpty();
      assertThat(browser.requests())
          .isNotEmpty()
          .allMatch(address -> address.startsWith(web.base() + "/"));

      daemon.program().kill();
      browser.awaitText("No connection to the server");
      browser.visit("History");
      browser.awaitText("could not be loaded");
    }
  }

  @Test
  void aTreeWithTenThousandJobsWaitingIsDrawnPagedAndSearched() throws Exception {
    try (Browser browser = new Browser(folder);
        TestCluster cluster = new TestCluster(folder)) {
      TestDaemon root = cluster.add("root", null, "NumToken = 1", WebClient.SECTION);
      TestDaemon child = cluster.add("child", "root", "NumToken = 0");
      WebClient web = WebClient.of(root);
      web.command("drain");
      Files.writeString(root.folder().resolve("many.lp"), WebModels.small());
      String hundred =
          IntStream.rangeClosed(1, 100).mapToObj(String::valueOf).collect(joining(","));
      try (Program submit =
          Program.start(
              root.folder(),
              "copt_cmd",
              "submit",
              "many.lp",
              "--grid",
              "TimeLimit=" + hundred,
              "--grid",
              "NodeLimit=" + hundred)) {
        Program.Ended ended = submit.awaitEnd(Program.PATIENCE.multipliedBy(5));
        assertThat(ended.code()).as(ended.all()).isZero();
      }

      browser.logIn(web.base(), "ops", "");
      browser.awaitText(".tiles", "10,000");
      browser.visit("Nodes");
      browser.awaitRow(".tree", root.address(), "This node", "10,000");
      browser.awaitText(".tree .below", child.address());
      browser.awaitFit(380);

      browser.drop("needle.lp", WebModels.small());
      browser.press("Solve");
      browser.awaitText("h1", "needle.lp");
      browser.visit("Queue");
      browser.press("Next");
      browser.awaitText("Page 2");
      browser.awaitText("[data-label=Place]", "51");
      assertThat(browser.count("td a")).isEqualTo(50);

      browser.visit("Jobs");
      browser.press("Next");
      browser.awaitText("Page 2");
      assertThat(browser.count("td a")).isEqualTo(50);
      browser.awaitText("td", "NodeLimit = ");
      browser.press("many.lp");
      browser.awaitText("h1", "many.lp");
      browser.back();
      browser.awaitText("Page 2");
      browser.find("[type=search]").sendKeys("NEEDLE");
      Program.eventually(
          "one job", () -> browser.address().endsWith("NEEDLE") && browser.count("td a") == 1);
      browser.press("needle.lp");
      browser.awaitText("h1", "needle.lp");
      browser.back();
      browser.awaitText("h1", "Batch jobs");
      assertThat(browser.find("[type=search]").getDomProperty("value")).isEqualTo("NEEDLE");
      assertThat(browser.console()).isEmpty();

      web.command("setpasswd", "pencil");
      browser.awaitText("Your login has ended");
    }
  }

  private static int points(Browser browser) {
    return Integer.parseInt(browser.find(".chart").getDomAttribute("data-points"));
  }

  private static void assertShownAsText(Browser browser) {
    browser.awaitText("main", MARKUP);
    assertThat(browser.count("img[src=x], img[onerror]")).isZero();
    browser.awaitFit(380);
  }
}
