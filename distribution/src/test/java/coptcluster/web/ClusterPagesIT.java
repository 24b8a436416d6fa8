package coptcluster.web;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.SolveStatus;
import coptcluster.session.ClusterSession;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** An administrator's tasks, done in the root's dashboard for its two children. */
class ClusterPagesIT {
  private static final String NODES = ".tree";
  private static final String HOLDERS = "#holders";
  private static final String WAITERS = "#waiters";

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Browser browser;
  private static WebClient admin;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser(folder);
    cluster = new TestCluster(folder);
    TestDaemon root =
        cluster.add(
            "root",
            null,
            "NumToken = 0",
            "LeaseTime = 300",
            "AdminPassWd = pencil",
            WebClient.SECTION);
    cluster.add("east", "root", "NumToken = 2", "[Cluster]", "Groups = east");
    cluster.add("west", "root", "NumToken = 1", WebClient.SECTION, "[Cluster]", "Groups = west");
    admin = WebClient.of(root).as("ops:pencil").withToken();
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

  @AfterEach
  void logOut() {
    browser.driver().executeScript("sessionStorage.clear()");
    browser.open("about:blank");
    // The browser also logs each refusal, which some tests ask for.
    assertThat(browser.console()).allMatch(line -> line.contains("Failed to load resource"));
  }

  private static TestDaemon east() {
    return cluster.node("east");
  }

  private static TestDaemon west() {
    return cluster.node("west");
  }

  private static void administer(int width, String page) {
    browser.resize(width);
    browser.logIn(admin.base(), "ops", "pencil");
    browser.visit(page);
  }

  /** Reads the open dialog, agrees, and waits until the page says that it is done. */
  private static void agree(String verb, String done, String... said) {
    assertThat(browser.text("dialog")).contains(said);
    browser.press(verb);
    browser.awaitText("#toast .good", done);
    browser.awaitNone("dialog");
  }

  private static String addUser(String name) throws Exception {
    return admin.command("adduser", name).required("key").asText();
  }

  @ParameterizedTest
  @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
  void aChildsTokensAreSetAndShownTruly(int width) {
    String node = east().address();
    try (ClusterSession first = east().open("Group=east");
        ClusterSession second = east().open("Group=east")) {
      assertThat(List.of(first.node(), second.node())).containsOnly(node);
      administer(width, "Nodes");
      browser.awaitRow(NODES, node, "2 / 2", "Full");
      browser.pressInRow(NODES, node, "Set tokens");
      browser.focused().sendKeys("1.5", Keys.ENTER);
      browser.awaitText("dialog .fault", "Give a whole number from 0 to 1,000,000.");
      browser.focused().sendKeys(Keys.BACK_SPACE, Keys.BACK_SPACE);
      agree("Set the tokens", node + " now has 1 token.", node, "nothing is stopped");
      browser.awaitRow(NODES, node, "2 / 1");
      assertThat(east().info("totalTokens")).isOne();

      browser.focused().sendKeys(Keys.ENTER);
      browser.find("dialog input").sendKeys("0", Keys.ENTER);
      browser.awaitRow(NODES, node, "2 / 0");
      browser.awaitFit(width);
      browser.visit("Overview");
      browser.awaitText(".tiles", "2 / 1\n1 free");
    } finally {
      east().command("settoken", "2");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
  void aDrainedChildKeepsItsWaiterUntilItIsResumed(int width) {
    String node = west().address();
    administer(width, "Nodes");
    browser.pressInRow(NODES, node, "Drain");
    agree("Drain the node", node + " is draining.", node, "Running jobs go on");
    browser.awaitRow(NODES, node, "Draining", "Resume");
    assertThat(browser.focused().getAccessibleName()).isEqualTo("Resume: " + node);

    try (Program alloc = allocateInTheWest()) {
      browser.visit("Overview");
      browser.awaitText(".tiles", "Waiting\n1");
      browser.visit("Queue");
      browser.awaitRow(WAITERS, node, "Allocation", "1 token", "draining");
      browser.awaitFit(width);

      browser.visit("Nodes");
      browser.pressInRow(NODES, node, "Resume");
      agree("Resume the node", node + " is no longer draining.", node);
      alloc.awaitOutput("(?m)^in$");
      browser.visit("Queue");
      browser.awaitRow(HOLDERS, node, "Allocation", "Allocated");
      browser.awaitText(WAITERS, "Nothing is waiting.");

      browser.pressInRow(HOLDERS, node, "End allocation");
      agree("End the allocation", "Ended the allocation", node, "frees all its tokens");
      browser.awaitText(HOLDERS, "No token is taken.");
      assertThat(west().info("availableTokens")).isOne();
    } finally {
      west().command("resume");
    }
  }

  private static Program allocateInTheWest() {
    Path own = folder.resolve("client");
    TestDaemon.write(
        own.resolve("client.ini"),
        "Cluster = " + west().address() + "\nGroup = west\nWaitTime = 600\n");
    return Program.start(
        own, "copt_cmd", "alloc", "-n", "1", "--", "sh", "-c", "echo in; read never");
  }

  @ParameterizedTest
  @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
  void anInterruptedSessionKeepsItsTokenUntilItIsEnded(int width) {
    String node = east().address();
    try (ClusterSession session = east().open("Group=east")) {
      RunningSolve solve = RunningSolve.endless(session);
      administer(width, "Overview");
      browser.awaitRow("#running", node, "Solving");
      browser.awaitFit(width);
      browser.visit("Queue");
      browser.pressInRow(HOLDERS, node, "Interrupt");
      agree("Interrupt the job", "Interrupted", solve.jobs().get(0), node, "frees no token");
      assertThat(solve.result().summary().status()).isEqualTo(SolveStatus.INTERRUPTED);
      browser.awaitRow(HOLDERS, node, "Idle");
      browser.awaitFit(width);
      assertThat(east().info("availableTokens")).isOne();
      assertThat(browser.focused().getTagName()).as("the cell of the button").isEqualTo("td");

      browser.pressInRow(HOLDERS, node, "End session");
      agree("End the session", "Ended the session", node, "This frees 1 token.");
      browser.awaitText(HOLDERS, "No token is taken.");
      assertRefused(ErrorCode.SESSION_ENDED, () -> RunningSolve.solveSmall(session));
      browser.visit("Overview");
      browser.awaitText("#latest", "Interrupted");
    }
  }

  @Test
  void batchJobsAreCancelledAndInterruptedFromTheQueue() throws Exception {
    String node = west().address();
    admin.post("jobs?group=west&name=first.mps", WebModels.endless()).json();
    administer(Browser.DESKTOP, "Queue");
    browser.awaitRow(HOLDERS, "first.mps", node, "Solving");
    admin.post("jobs?group=west&name=second.mps", WebModels.endless()).json();
    browser.pressInRow(WAITERS, "second.mps", "Cancel");
    agree("Cancel the job", "Cancelled second.mps", "leaves the queue");
    browser.awaitText(WAITERS, "Nothing is waiting.");

    browser.pressInRow(HOLDERS, "first.mps", "Interrupt");
    agree("Interrupt the job", "Interrupted first.mps", node, "This frees 1 token.");
    browser.awaitText(HOLDERS, "No token is taken.");
  }

  @Test
  void aChangeThatComesTooLateIsRefusedInThePagesWords() {
    administer(Browser.DESKTOP, "Queue");
    try (ClusterSession session = east().open("Group=east")) {
      browser.pressInRow(HOLDERS, session.node(), "End session");
    }
    east().awaitInfo("availableTokens", 2);
    browser.press("End the session");
    browser.awaitText("dialog .notice.bad", "It has already ended");
    assertThat(browser.focused().getText()).isEqualTo("End the session");
    assertThat(browser.count("#toast p")).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
  void aKilledChildStaysUntilItIsDismissed(int width) {
    String node = east().address();
    administer(width, "Overview");
    east().program().kill();
    try {
      browser.awaitText("main .notice.bad", "1 node is lost: " + node);
      browser.find("nav [data-trouble]");
      browser.press("See the nodes");
      browser.awaitRow(".trouble", node, "Lost");
      assertThat(browser.text(".trouble [data-label=Since]")).containsPattern("\\d\\d:\\d\\d");
      assertThat(browser.text(".trouble [data-label=Why]")).containsPattern("[a-z]+ [a-z]+");
      browser.awaitFit(width);
      browser.press("Troubled");
      Program.eventually("the lost node alone", () -> browser.count(NODES + " tbody tr") == 1);

      browser.pressInRow(".trouble", node, "Dismiss");
      agree("Dismiss the node", node + " was dismissed.", node);
      browser.awaitText(NODES, "No node matches.");
      browser.awaitNone(".trouble, nav [data-trouble]");
    } finally {
      cluster.restart("east");
    }
  }

  @Test
  void aFrozenChildIsMarkedWhileItsSiblingIsManaged() {
    administer(Browser.DESKTOP, "Queue");
    try (ClusterSession session = east().open("Group=east")) {
      browser.awaitRow(HOLDERS, session.node(), "Idle");
      east().program().signal("STOP");
      try {
        browser.awaitRow(HOLDERS, east().address(), "Old");
        browser.awaitText("main .notice.warn", "1 node does not answer: " + east().address());
        browser.visit("Nodes");
        browser.pressInRow(NODES, west().address(), "Drain");
        agree("Drain the node", "is draining.", west().address());
        browser.awaitRow(NODES, west().address(), "Draining");
        // Had the pages waited for the frozen node, it would be lost by now.
        browser.awaitRow(NODES, east().address(), "No answer", "1 / 2", "Old");
        browser.resize(Browser.PHONE);
        browser.awaitRow(".trouble", east().address(), "No answer");
        browser.awaitFit(Browser.PHONE);
      } finally {
        east().program().signal("CONT");
        west().command("resume");
      }
      browser.awaitRow(NODES, east().address(), "Ready");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {Browser.DESKTOP, Browser.PHONE})
  void aUsersKeyIsShownOnceAndRevokingItEndsTheirSession(int width) {
    administer(width, "Users");
    browser.press("Add a user");
    browser.focused().sendKeys("ann:", Keys.ENTER);
    browser.awaitText("dialog .fault", "A name has up to 64 characters");
    browser.focused().sendKeys(Keys.BACK_SPACE, Keys.ENTER);
    String line = browser.text("dialog .key");
    assertThat(line).matches("Key = ann:[0-9a-f]{48}");
    browser.press("Done");
    browser.awaitNone("dialog");
    assertThat(browser.focused().getText()).isEqualTo("Add a user");
    Object kept =
        browser.driver().executeScript("return JSON.stringify([localStorage, sessionStorage])");
    assertThat(browser.driver().getPageSource() + kept + browser.address())
        .doesNotContain(line.substring(line.indexOf(':') + 1));

    browser.press("Add a user");
    browser.focused().sendKeys("ann", Keys.ENTER);
    browser.awaitText("dialog .notice.bad", "has a key already. To replace it, revoke it first.");
    browser.press("Cancel");

    awaitInherited("ann");
    try (ClusterSession session = east().open(line.replace(" = ", "="), "Group=east")) {
      browser.awaitFit(width);
      browser.pressInRow("main", "ann", "Revoke");
      agree("Revoke the key", "Revoked the key of ann.", "sessions and logins", "are cancelled");
      browser.awaitText("Nobody has a personal key yet.");
      assertRefused(ErrorCode.SESSION_ENDED, () -> RunningSolve.solveSmall(session));
    }
  }

  private static void awaitInherited(String user) {
    for (TestDaemon child : List.of(east(), west())) {
      Program.eventually(
          "the key at a child",
          () -> child.command("getusers").findValuesAsText("user").contains(user));
    }
  }

  @Test
  void aUserSeesOnlyTheirOwnWorkAndNoControls() throws Exception {
    String bob = addUser("bob");
    String eve = addUser("eve");
    awaitInherited("eve");
    WebClient bobs = admin.as(bob);
    String ended =
        bobs.post("jobs?group=west&name=secret-ended.lp", WebModels.small())
            .json()
            .required("job")
            .asText();
    bobs.get("jobs/" + ended + "?wait=60");
    bobs.post("jobs?group=west&name=secret-running.mps", WebModels.endless()).json();
    bobs.post("jobs?group=west&name=secret-waiting.mps", WebModels.endless()).json();
    try (ClusterSession own = east().open("Key=" + eve, "Group=east")) {
      administer(Browser.DESKTOP, "Overview");
      browser.awaitText("#running", "secret-running.mps");
      browser.awaitText("#latest", "secret-ended.lp");
      browser.press("Log out");

      browser.logIn(admin.base(), "", eve);
      browser.awaitText("#running", "No job of yours is running.");
      browser.awaitText("#latest", "No job has ended yet.");
      browser.awaitText(".tiles", "2 / 3");
      assertNothingOfBobs();
      browser.visit("Queue");
      browser.awaitRow(HOLDERS, "eve@", own.node());
      browser.awaitText(WAITERS, "Nothing of yours is waiting.");
      assertNothingOfBobs();
      browser.visit("Nodes");
      browser.awaitRow(NODES, west().address(), "1 / 1");
      assertNothingOfBobs();
      assertThat(browser.text("nav")).doesNotContain("Users");
      browser.open(admin.base() + "/#/users");
      browser.awaitText("Only an administrator can see the users.");
      assertNothingOfBobs();
    } finally {
      admin.command("deluser", "bob");
      admin.command("deluser", "eve");
      west().awaitInfo("availableTokens", 1);
    }
  }

  private static void assertNothingOfBobs() {
    assertThat(browser.driver().getPageSource()).doesNotContain("bob", "secret-");
    assertThat(browser.count("td button")).isZero();
  }

  @Test
  void aChildSaysThatItIsAPartOrHasLostItsParent() throws Exception {
    browser.resize(Browser.DESKTOP);
    browser.logIn(WebClient.of(west()).base(), "ops", "");
    browser.awaitText("main .notice", "This is only part of the cluster");
    cluster.node("root").program().kill();
    try {
      browser.awaitText(
          "main .notice.bad", "cut off from its parent, " + cluster.node("root").address());
    } finally {
      admin = WebClient.of(cluster.restart("root")).as("ops:pencil").withToken();
      Program.eventually(
          "both children", () -> admin.get("status").json().required("nodes").asInt() == 3);
    }
    browser.awaitText("main .notice", "This is only part of the cluster");
  }

  @Test
  void typingAndFocusSurviveLiveUpdates() {
    administer(Browser.DESKTOP, "Nodes");
    browser.find("[type=search]").sendKeys("GROUP-LESS");
    browser.awaitText(NODES, "No node matches.");
    browser.focused().sendKeys(Keys.chord(Keys.CONTROL, "a"), "WEST");
    browser.awaitRow(NODES, west().address(), "Ready");
    assertThat(browser.count(NODES + " tbody tr")).isOne();

    WebElement drain = browser.find("[aria-label^=Drain]");
    drain.sendKeys(Keys.SHIFT);
    west().command("drain");
    try {
      browser.awaitRow(NODES, west().address(), "Draining");
      assertThat(browser.focused()).isEqualTo(drain);
      assertThat(drain.getText()).isEqualTo("Resume");
    } finally {
      west().command("resume");
    }
  }
}
