package coptcluster.policy;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.Refusals;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A root that sets the policy and owns a licence, and a child with a resource of its own. */
class PolicyIT {
  @TempDir static Path folder;
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster = new TestCluster(folder);
    cluster.add(
        "root",
        null,
        "NumToken = 1",
        "MaxQueue = 1",
        "[Policy]",
        "FairShare = true",
        "MaxPriority = 50",
        "[Resources]",
        "Cluster = Licence:1");
    cluster.add("child", "root", "NumToken = 2", "[Resources]", "Node = gpu:1");
    cluster.awaitWhole();
    TestDaemon.write(
        child().folder().resolve("tiny.lp"), "Maximize\n obj: x\nSubject To\n c: x <= 4\nEnd\n");
    allComesBack();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void nothingIsLeftOut() {
    allComesBack();
  }

  private static void allComesBack() {
    cluster.awaitWhole();
    root().awaitInfo("availableTokens", 1);
    child().awaitInfo("availableTokens", 2);
    Program.eventually(
        "all resources",
        () -> root().command("getresources").findValuesAsText("inUse").equals(List.of("0", "0")));
  }

  private static TestDaemon root() {
    return cluster.node("root");
  }

  private static TestDaemon child() {
    return cluster.node("child");
  }

  @Test
  void theRootsLimitsHoldAtEveryNode() {
    Refusals.assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> child().open("Priority=51"))
        .hasMessageContaining("MaxPriority");
  }

  @Test
  void oneUsersFullQueueGetsNobodyElseRefusedAtAChild() throws IOException {
    Wire.OpenSession.Builder open =
        Wire.OpenSession.newBuilder()
            .setWaitMillis(60_000)
            .addResources(Wire.ResourceCount.newBuilder().setName("gpu").setCount(1));
    try (ClusterSession unusedHolder = child().open("Use=gpu")) {
      try (RawClient first = RawClient.greeted(root().port(), Wire.Role.ROLE_CLIENT, "ann");
          RawClient second = RawClient.greeted(child().port(), Wire.Role.ROLE_CLIENT, "ann");
          RawClient other = RawClient.greeted(child().port(), Wire.Role.ROLE_CLIENT, "bob")) {
        assertThat(first.open(open).hasQueued()).isTrue();
        assertThat(second.open(open).getFailure().getCode())
            .isEqualTo(ErrorCode.QUEUE_FULL.number());
        assertThat(other.open(open).hasQueued()).isTrue();
      }
      // Or the token would go to one of them, and be out until its ticket has run out.
      root().awaitInfo("queueSize", 0);
      child().awaitInfo("queueSize", 0);
    }
  }

  @Test
  void aLicenceIsLentOnceAlsoOverARestartOfItsOwner() throws Exception {
    CompletableFuture<ClusterSession> second;
    try (ClusterSession first = root().open("Use=licence; gpu=1", "WaitTime=30")) {
      assertThat(first.node()).isEqualTo(child().address());
      root().program().kill();
      // With the holder stopped, only the owner's file can tell it that the licence is out.
      child().program().signal("STOP");
      try {
        cluster.restart("root");
        second = CompletableFuture.supplyAsync(() -> root().open("Use=LICENCE=1", "WaitTime=60"));
        Program.eventually(
            "its reason",
            () ->
                root()
                    .command("getqueue")
                    .findValuesAsText("reason")
                    .equals(List.of("not enough of resource licence is free")));
      } finally {
        child().program().signal("CONT");
      }
      cluster.awaitWhole();
      assertThat(second).isNotDone();
    }
    second.get(60, TimeUnit.SECONDS).close();
  }

  @Test
  void theAdministratorReclaimsALicenceFromADeadNodeOnly() {
    String borrower;
    try (ClusterSession unusedHolder = root().open("Use=licence; gpu=1", "WaitTime=30")) {
      borrower = child().command("getnodes").get("id").asText();
      Refusals.assertRefused(ErrorCode.INVALID, () -> root().command("reclaim", borrower))
          .hasMessageContaining("is in the cluster");
      child().program().kill();
    }
    try {
      Program.eventually("its absence", () -> root().command("getnodes").get("children").isEmpty());
      Refusals.assertRefused(ErrorCode.NO_TOKEN, () -> root().open("Use=licence"));
      assertThat(root().command("reclaim", borrower).at("/reclaimed/licence").asInt()).isOne();
      root().open("Use=licence", "WaitTime=30").close();
      Refusals.assertRefused(ErrorCode.NOT_FOUND, () -> root().command("reclaim", borrower));
    } finally {
      cluster.restart("child");
    }
  }

  @Test
  void aMisspeltResourceIsNamed() {
    Program.Ended ended = child().cmd("solve", "tiny.lp", "--use", "gpu=1", "--use", "license=1");
    assertThat(ended.code()).as(ended.all()).isEqualTo(2);
    assertThat(ended.err()).contains("license", "the resources are: gpu=1, licence=1");
  }

  @Test
  void anAllocationServesItsCommandAloneAndPassesItsExitCodeOn() throws Exception {
    String cmd = Prerequisites.checkout().resolve("copt_cmd").toString();
    // The folder has no client.ini, so the inner client finds the cluster through the allocation.
    String script = "echo ready; read go; \"$0\" solve child/tiny.lp --json; exit 7";
    try (Program alloc =
        Program.start(
            folder,
            "copt_cmd",
            "alloc",
            "-n",
            "3",
            "--cluster",
            child().address(),
            "--",
            "sh",
            "-c",
            script,
            cmd)) {
      alloc.awaitOutput("ready\n");
      Refusals.assertRefused(ErrorCode.NO_TOKEN, () -> root().open());
      alloc.type("\n");
      Program.Ended ended = alloc.awaitEnd();
      assertThat(ended.out()).as(ended.all()).contains("\"status\":\"OPTIMAL\"");
      assertThat(ended.code()).isEqualTo(7);
      assertThat(child().info("availableTokens")).isEqualTo(2);
    }
  }

  @Test
  void whatNamesNoEngineReachesScipThroughTheTreeUnlessItsAllocationNamesOne() {
    String sos = Prerequisites.pitfall("sos1.lp").toString();
    String cmd = Prerequisites.checkout().resolve("copt_cmd").toString();

    String job = root().cmd("submit", sos, "--set", "CutLevel=0", "--use", "gpu=1").out().strip();
    assertThat(root().cmd("wait", job, "--json").out())
        .contains("\"engine\":\"scip\"", "\"status\":\"OPTIMAL\"", child().address());

    assertThat(child().cmd("alloc", "-n", "1", "--", cmd, "solve", sos, "--json").out())
        .contains("\"engine\":\"scip\"");
    assertThat(child().cmd("alloc", "-n", "1", "--engine", "highs", "--", cmd, "solve", sos).err())
        .contains("HiGHS does not support SOS");
  }

  @Test
  void aKilledAllocationGivesItsTokensBackAndItsSecretIsThenWorthless() {
    String secret;
    try (Program alloc =
        Program.start(
            root().folder(),
            "copt_cmd",
            "alloc",
            "-n",
            "2",
            "--",
            "sh",
            "-c",
            "echo \"secret $COPT_ALLOCATION.\"; read never")) {
      secret = alloc.awaitOutput("secret (\\w+)\\.").group(1);
      assertThat(child().info("availableTokens")).as("one node has room for both").isZero();
    }
    child().awaitInfo("availableTokens", 2);
    ProcessBuilder late = Program.launcher(child().folder(), "copt_cmd", "solve", "tiny.lp");
    late.environment().put(ClientSettings.ALLOCATION_VARIABLE, secret);
    assertThat(Program.run(late).err()).contains("the allocation has ended");
    assertThat(root().program().output() + child().program().output()).doesNotContain(secret);
  }
}
