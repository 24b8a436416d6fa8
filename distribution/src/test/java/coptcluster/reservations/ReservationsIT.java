package coptcluster.reservations;

import static coptcluster.batch.BatchFixtures.awaitSolving;
import static coptcluster.batch.BatchFixtures.client;
import static coptcluster.batch.BatchFixtures.job;
import static coptcluster.batch.BatchFixtures.objective;
import static coptcluster.batch.BatchFixtures.status;
import static coptcluster.batch.BatchFixtures.submit;
import static coptcluster.kit.Program.eventually;
import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchReport;
import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Reservations on a root and its child, with a token each. The tests' own user is an outsider. */
@Timeout(300)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReservationsIT {
  @TempDir static Path folder;
  private static TestCluster cluster;
  private static TestDaemon root;
  private static TestDaemon child;
  private static String annsKey;

  @BeforeAll
  static void start() {
    cluster = new TestCluster(folder);
    root = cluster.add("root", null, "NumToken = 1");
    child = cluster.add("child", "root", "NumToken = 1", "[Cluster]", "Groups = big");
    annsKey = "Key=" + root.command("adduser", "ann").get("key").asText();
    eventually(
        "the child's copy of the key", () -> child.command("getusers").toString().contains("ann"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void clear() {
    names(root).forEach(name -> root.command("delreservation", name));
    eventually(
        "both tokens",
        () -> root.info("availableTokens") == 1 && child.info("availableTokens") == 1);
  }

  private static JsonNode reserve(TestDaemon node, String name, int tokens, String... more) {
    Stream<String> usual =
        Stream.of("name=" + name, "tokens=" + tokens, "duration=2h", "users=ann;bob");
    return node.command(
        "addreservation", Stream.concat(usual, Stream.of(more)).toArray(String[]::new));
  }

  private static List<String> names(TestDaemon node) {
    return node.command("getreservations").findValuesAsText("name");
  }

  private static void awaitUse(int used, int lacking) {
    eventually(
        used + " tokens in use and " + lacking + " lacking",
        () -> {
          JsonNode list = child.command("getreservations");
          return list.findValue("usedTokens").asInt() == used
              && list.findValue("lackingTokens").asInt() == lacking;
        });
  }

  private static Wire.OpenSession.Builder request() {
    return Wire.OpenSession.newBuilder().setWaitMillis(30_000);
  }

  /** The first answer that ends the wait, or that gives a reservation as its reason. */
  private static Wire.Frame answer(TestDaemon node, String user, Wire.OpenSession.Builder request)
      throws IOException {
    try (RawClient client = RawClient.greeted(node.port(), Wire.Role.ROLE_CLIENT, user)) {
      client.send(Messages.frame(1).setOpenSession(request));
      return client.next(
          frame ->
              frame.hasSessionOpened()
                  || frame.hasRedirect()
                  || frame.hasFailure()
                  || frame.getQueued().getReason().contains("reservation "));
    }
  }

  private static void assertHeldBack(
      TestDaemon node, String reservation, Wire.OpenSession.Builder request) throws IOException {
    assertThat(answer(node, "eve", request).getQueued().getReason())
        .contains("reservation " + reservation, "until 20");
  }

  @Test
  void onlyItsUsersGetAReservedTokenAndOthersAreToldWhy() throws IOException {
    Program.Ended added =
        child.tool(
            "AddReservation",
            "name=night",
            "tokens=1",
            "start=now",
            "duration=2h",
            "users=ann; bob;",
            "group=BIG",
            "zone=asia/tokyo");
    assertThat(added.out())
        .containsPattern(
            "night +1 +active +\\S+\\+09:00 +2h +1h +once +Asia/Tokyo +BIG +0 +0 +ann;bob")
        .doesNotContain("Warn");
    assertThat(contentOf(child.folder().resolve("logs/audit.log").toFile()))
        .contains("addreservation \"name=night\"");
    assertThat(contentOf(root.folder().resolve("logs/audit.log").toFile()))
        .containsPattern("addreservation \"name=night\".* passed up for ");

    assertHeldBack(child, "night", request().setGroup("big"));
    try (ClusterSession unusedOutsider = child.open("WaitTime=30")) {
      assertHeldBack(root, "night", request());
      try (ClusterSession anns = root.open(annsKey, "WaitTime=30")) {
        RunningSolve.solveSmall(anns);
        awaitUse(1, 0);
      }
      awaitUse(0, 0);
      assertThat(answer(child, "Bob", request()).hasSessionOpened()).isTrue();
      child.command("delreservation", "NIGHT");
      root.open("WaitTime=30").close();
    }
  }

  @Test
  void inTheLeadTimeOnlyWhatEndsFirstGetsTheToken() throws IOException {
    assertThat(reserve(root, "soon", 2, "start=+50m").findValue("state").asText())
        .isEqualTo("lead");

    assertHeldBack(root, "soon", request());
    assertHeldBack(root, "soon", request().setHoldMillis(3_600_000));
    root.open("HoldTime=60", "WaitTime=30").close();
  }

  @Test
  void aBatchJobLeavesWithItsBestSolutionButOnlyOnce() {
    BatchClient client = client(root, "Group=big");
    String veteran = submit(client, job(SampleProblems.endlessMip()));
    double best = objective(awaitSolving(client, veteran, 1));

    reserve(root, "first", 2, "start=now");
    eventually(
        "the job's return to the queue",
        () -> BatchReport.remark(status(client, veteran)).contains("reservation first"));
    awaitUse(0, 0);
    assertThat(BatchReport.hasSolution(status(client, veteran))).isTrue();
    assertThat(objective(status(client, veteran))).isLessThanOrEqualTo(best);

    root.command("delreservation", "first");
    awaitSolving(client, veteran, 2);
    String newcomer = submit(client(root), job(SampleProblems.endlessMip()));
    awaitSolving(client, newcomer, 1);
    reserve(root, "second", 2, "start=now");
    try (ClusterSession unusedAnns = root.open(annsKey, "WaitTime=30")) {
      awaitUse(1, 1);
      assertThat(child.states()).containsExactly("solving");
      assertThat(status(client, veteran).getAttempts()).isEqualTo(2);
    }
    List.of(newcomer, veteran).forEach(id -> root.command("canceljob", id));
  }

  @Test
  void anInteractiveSolveGoesOnAndItsTokenIsShownAsLacking() {
    try (ClusterSession session = root.open("Group=big", "WaitTime=30")) {
      RunningSolve solve = RunningSolve.endless(session);
      reserve(root, "night", 2, "start=now");
      try (ClusterSession unusedAnns = root.open(annsKey, "WaitTime=30")) {
        awaitUse(1, 1);
        assertThat(root.tool("getreservations").out())
            .contains("reservation night still lacks 1 of its 2 tokens");
      }
      assertThat(solve.hasEnded()).isFalse();
      assertThat(solve.jobs()).hasSize(1);
      solve.interrupt();
    }
    awaitUse(0, 0);
  }

  @Test
  void whatCannotFitOrCannotBeStoredIsRefusedAndLeavesNothing() throws IOException {
    reserve(root, "daily", 1, "start=+3h", "repeat=daily", "zone=UTC");

    assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> reserve(child, "large", 3, "start=+8h"))
        .hasMessageContaining("the cluster has 2");
    assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> reserve(child, "clash", 2, "start=+5d4h"))
        .hasMessageContaining("beside daily");
    assertRefused(ErrorCode.INVALID, () -> reserve(child, "Daily", 1, "start=+8h"))
        .hasMessageContaining("already");
    assertRefused(ErrorCode.NOT_FOUND, () -> child.command("delreservation", "dayly"))
        .hasMessageContaining("did you mean daily?");

    Path file = root.folder().resolve("data/reservations.json");
    Files.delete(file);
    Files.createDirectory(file);
    try {
      assertRefused(ErrorCode.STORAGE, () -> reserve(child, "unstored", 1, "start=+8h"));
      assertRefused(ErrorCode.STORAGE, () -> root.command("delreservation", "daily"));
    } finally {
      Files.delete(file);
    }
    assertThat(names(child)).containsExactly("daily");
  }

  @Test
  void aChildThatCouldNotRunTheToolAtTheRootMayOnlyList() throws IOException {
    reserve(root, "night", 1, "start=+3h");
    Path filters = root.folder().resolve("clsfilters.ini");
    // The test's tool comes from loopback too, so the rule tells the two apart by their names.
    TestDaemon.write(filters, "[ToolList]\n127.0.0.1 + admin@*\n");
    asAdmin("resetfilters");
    try {
      assertRefused(ErrorCode.FORBIDDEN, () -> child.command("delreservation", "night"))
          .hasMessageContaining("run the command at the root");
      assertThat(child.command("getreservations").has("warnings")).isFalse();
      assertThat(names(child)).containsExactly("night");
    } finally {
      TestDaemon.write(filters, "");
      asAdmin("resetfilters");
    }
  }

  private static void asAdmin(String command) throws IOException {
    try (RawClient tool = RawClient.greeted(root.port(), Wire.Role.ROLE_TOOL, "admin")) {
      tool.send(Messages.frame(1).setCommand(Wire.Command.newBuilder().setName(command)));
      tool.next(Wire.Frame::hasDone);
    }
  }

  @Test
  void oneThatHasEndedGoesAway() {
    root.command(
        "addreservation", "name=brief", "tokens=2", "start=now", "duration=2s", "users=ann");

    root.open("WaitTime=30").close();

    assertThat(names(child)).isEmpty();
    eventually(
        "the end in the child's file",
        () ->
            !contentOf(child.folder().resolve("data/reservations.json").toFile())
                .contains("brief"));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void theyOutliveARestartAndAChangeOfRoot() throws IOException {
    reserve(root, "night", 1, "start=now");
    reserve(root, "dropped", 1, "start=+5h");
    root.program().kill();
    child.program().kill();

    // The child starts alone, so all that it knows comes from its own disk.
    try (TestDaemon newRoot =
        TestDaemon.start(
            child.folder(),
            "NumToken = 1",
            "[Cluster]",
            "Parent = 127.0.0.1",
            "PPort = " + root.port())) {
      assertThat(names(newRoot)).containsExactly("night", "dropped");
      assertRefused(ErrorCode.NO_TOKEN, () -> newRoot.open().close())
          .hasMessageContainingAll("reservation night", "until 20");
      // Inherited keys are not stored, so the login lets the bare name through.
      assertThat(answer(newRoot, "ann", request()).getQueued().getReason())
          .contains("reservation night");
      assertRefused(ErrorCode.UNREACHABLE, () -> newRoot.command("delreservation", "dropped"))
          .hasMessageContaining("setparent");

      newRoot.command("setparent", "none");
      newRoot.command("delreservation", "dropped");
      root = cluster.restart("root");
      assertThat(names(root)).containsExactly("night", "dropped");
      root.command("setparent", newRoot.address());
      eventually(
          "the deletion at the former root",
          () ->
              !contentOf(root.folder().resolve("data/reservations.json").toFile())
                  .contains("dropped"));
      assertThat(names(root)).containsExactly("night");
    }
  }
}
