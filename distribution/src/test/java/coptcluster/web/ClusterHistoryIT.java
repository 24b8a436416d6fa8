package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.batch.BatchFixtures;
import coptcluster.client.Envr;
import coptcluster.client.EnvrConfig;
import coptcluster.client.Model;
import coptcluster.client.Var;
import coptcluster.kit.Program;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** History and usage as a root shows them, whose two children did all the work. */
@Timeout(300)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterHistoryIT {
  private static final String LOOP = "\u00dcbersicht";

  /** More than a node sends at a time. */
  private static final int SOLVES = 160;

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static TestDaemon root;
  private static WebClient admin;
  private static WebClient ann;
  private static String slow;

  /** Ann solves in a loop at one child, then slowly at the other. Bob's job has a child as home. */
  @BeforeAll
  static void work() throws Exception {
    cluster = new TestCluster(folder);
    root = cluster.add("root", null, "NumToken = 0", "AdminPassWd = chalk", WebClient.SECTION);
    WebClient nobody = WebClient.of(root);
    admin = nobody.as("root:chalk").withToken();
    String key = admin.command("adduser", "ann").required("key").asText();
    String bobsKey = admin.command("adduser", "bob").required("key").asText();
    ann = nobody.as(key).withToken();
    TestDaemon left = cluster.add("left", "root", "NumToken = 1");
    cluster.add("right", "root", "NumToken = 1");

    EnvrConfig config = new EnvrConfig();
    config.set("Cluster", root.address());
    config.set("Key", key);
    try (Envr one = new Envr(config);
        Envr other = new Envr(config)) {
      Model loop = one.createModel(LOOP);
      loop.setIntParam("LogToConsole", 0);
      Var x = loop.addVar(0, 1_000, 1, 'C', "x");
      for (int solve = 1; solve <= SOLVES; solve++) {
        x.set("LB", solve);
        loop.solve();
      }
      Model endless = other.createModel("");
      endless.read(TestDaemon.write(folder.resolve("split.mps"), WebModels.endless()).toString());
      endless.setIntParam("LogToConsole", 0);
      endless.setDblParam("TimeLimit", 3.2);
      endless.solve();
    }
    var bob = BatchFixtures.client(left, "Key=" + bobsKey);
    BatchFixtures.end(bob, BatchFixtures.submit(bob, BatchFixtures.scenarioJob("", 7)));
    slow = first(ann, "status=timeout").get("job").asText();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static JsonNode first(WebClient web, String query) throws Exception {
    return web.get("history?" + query).json().at("/history/0");
  }

  @Test
  void theRootListsEachJobOnceWithItsModelAndResult() throws Exception {
    JsonNode folded = admin.get("history?fold=true").json().get("history");
    assertThat(folded.findValuesAsText("name")).containsExactly("7", WebModels.MARKUP, LOOP);
    assertThat(folded.findValuesAsText("solves")).containsExactly("1", "1", "" + SOLVES);
    assertThat(folded.findValuesAsText("hasLog")).containsExactly("false", "true", "false");
    assertThat(folded.get(0).get("objective").asDouble()).isEqualTo(23);
    assertThat(folded.get(1).get("gap").asDouble()).isPositive();
    assertThat(folded.get(1).get("node")).isNotEqualTo(folded.get(2).get("node"));

    String loop = folded.get(2).get("loop").asText();
    JsonNode oldest = ann.get("history?offset=157&loop=" + loop).json();
    assertThat(oldest.findValuesAsText("objective")).containsExactly("3.0", "2.0", "1.0");
    assertThat(admin.command("gethistory", "limit=1000").findValuesAsText("job"))
        .hasSize(SOLVES + 2)
        .doesNotHaveDuplicates();
    assertThat(root.tool("-x", "chalk", "gethistory", "search=bob").out())
        .containsPattern("(?m) OPTIMAL +- +solve +1 +23 +0.00 +7$");
    assertThat(ann.get("history/" + slow + "/log").text()).contains("Time limit");
  }

  @Test
  void theRootSumsUsageOverItsChildren() throws Exception {
    JsonNode users = admin.get("usage?zone=Asia/Kathmandu").json().get("users");
    assertThat(users.findValuesAsText("user")).containsExactly("ann", "bob");
    assertThat(users.findValuesAsText("jobs")).containsExactly("" + (SOLVES + 1), "1");
    assertThat(users.get(0).get("tokenSeconds").asDouble())
        .as("each session was idle while the other solved")
        .isGreaterThan(users.get(0).get("seconds").asDouble() + 3);
    assertThat(users.get(1).get("tokenSeconds").asDouble()).isPositive();
    assertThat(admin.command("getusage").findValuesAsText("jobs"))
        .isEqualTo(users.findValuesAsText("jobs"));
    assertThat(admin.command("getusage", "--all").get("nodes")).hasSize(3);
    assertThat(admin.get("usage.csv?user=bob").text())
        .containsPattern(",UTC,bob,1,0,")
        .doesNotContain("ann");
  }

  @Test
  void nobodyElseSeesAnnsWorkThoughTheyKnowHerNameAndAnId() throws Exception {
    WebClient stranger = WebClient.of(root).as("carol:").withSecret("2".repeat(64));
    String loop = first(ann, "fold=true&status=optimal").get("loop").asText();

    for (String query : List.of("", "user=ann", "search=ann", "job=" + slow, "loop=" + loop)) {
      assertThat(stranger.get("history?" + query).json().get("history")).as(query).isEmpty();
      assertThat(ann.get("history?" + query).json().findValuesAsText("user")).containsOnly("ann");
    }
    stranger.get("history/" + slow + "/log").assertRefused(404, ErrorCode.NOT_FOUND);
    assertThat(stranger.get("usage?user=ann").json().findValues("user")).isEmpty();
    assertThat(stranger.get("usage.csv?user=ann").text().lines()).hasSize(1);
    assertThat(ann.get("usage?user=bob").json().findValuesAsText("user")).containsOnly("ann");
    assertThat(ann.get("usage.csv").text()).contains(",ann,").doesNotContain("bob");
  }

  @Test
  void thePagesFindUnfoldAndSumAtBothWidths() throws Exception {
    Path downloads = Files.createDirectories(folder.resolve("downloads"));
    try (Browser browser = new Browser(downloads)) {
      browser.logIn(admin.base(), "root", "chalk");
      for (int width : List.of(1280, 380)) {
        browser.resize(width);
        browser.visit("History");
        browser.awaitText("tbody tr", "bob");
        browser.find("[type=search]").sendKeys(LOOP.toLowerCase(Locale.ROOT));
        browser.awaitText("tbody tr", SOLVES + " solves");
        browser.awaitFit(width);
        browser.find("a.loop").sendKeys(Keys.ENTER);
        browser.awaitText("tbody tr:nth-child(2)", "" + (SOLVES - 1));

        browser.press("\u2190 All history");
        browser.awaitText("tbody tr", "bob");
        if (browser.count("details[open]") == 0) {
          browser.find("summary").click();
        }
        browser.find("[name=status]").sendKeys("Timeout");
        browser.awaitText("tbody tr", "with log");
        browser.press(WebModels.MARKUP);
        browser.awaitText("pre", "Time limit");
        browser.awaitFit(width);
        browser.back();
        browser.awaitText("tbody tr", "with log");

        browser.visit("Usage");
        browser.press("7 days");
        browser.awaitText("In 7 days");
        browser.awaitText(".legend", "bob");
        browser.awaitText("tbody tr", "" + (SOLVES + 1));
        browser.awaitFit(width);
      }
      browser.press("Download CSV");
      Program.eventually("the file", () -> savedText(downloads).contains(",bob,1,0,"));
      assertThat(browser.console()).isEmpty();
    }
  }

  private static String savedText(Path downloads) throws Exception {
    try (Stream<Path> files = Files.list(downloads)) {
      Path file = files.filter(each -> each.toString().endsWith(".csv")).findAny().orElse(null);
      return file == null ? "" : Files.readString(file);
    }
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void theToolsNameTheirModelsAndAnAllocationCountsWithoutAJob() throws Exception {
    TestDaemon.write(root.folder().resolve("models/plan.lp"), BatchFixtures.scenario(1));
    assertThat(root.cmd("alloc", "-n", "2", "--", "true").code()).isZero();
    JsonNode user = admin.get("usage").json().at("/users/2");
    assertThat(user.get("jobs").asInt()).isZero();
    assertThat(user.get("tokenSeconds").asDouble()).isPositive();

    assertThat(root.cmd("solve", "models/plan.lp").code()).isZero();
    assertThat(root.cmd("-c", "read models/plan.lp; opt; opt; quit").code()).isZero();

    assertThat(admin.get("history?fold=true&search=plan.lp").json().findValuesAsText("solves"))
        .containsExactly("2", "1");
    assertThat(first(admin, "").get("name").asText()).isEqualTo("plan.lp");
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void whatALostChildHasIsSaidToBeMissing() throws Exception {
    String node = first(ann, "job=" + slow).get("node").asText();
    cluster.nodeAt(node).program().kill();

    for (String route : List.of("history", "usage")) {
      assertThat(admin.get(route).json().get("missing").findValuesAsText("node"))
          .containsExactly(node);
    }
    for (String command : List.of("gethistory", "getusage")) {
      assertThat(admin.command(command).get("warnings").toString()).contains(node);
    }
    ann.get("history/" + slow + "/log").assertRefused(503, ErrorCode.UNREACHABLE);
  }
}
