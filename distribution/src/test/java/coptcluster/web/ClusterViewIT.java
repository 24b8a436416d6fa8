package coptcluster.web;

import static coptcluster.kit.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.session.ClusterSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A root, its child and a grandchild, seen and managed from the root. */
class ClusterViewIT {
  private static final String PASSWORD = "the root's own";

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static WebClient web;
  private static WebClient admin;

  @BeforeAll
  static void start() throws Exception {
    cluster = new TestCluster(folder);
    cluster.add(
        "root",
        null,
        "NumToken = 1",
        "AdminPassWd = " + PASSWORD,
        WebClient.SECTION,
        "[Cluster]",
        "Groups = top");
    // The long lease keeps a frozen leaf linked, however slow the test.
    cluster.add("mid", "root", "NumToken = 1", "LeaseTime = 300", "[Cluster]", "Groups = mid");
    cluster.add("leaf", "mid", "NumToken = 3", WebClient.SECTION, "[Cluster]", "Groups = low");
    web = WebClient.of(cluster.node("root"));
    admin = web.as("root:" + PASSWORD).withToken();
    awaitRest();
  }

  @AfterEach
  void allIsBack() {
    awaitRest();
  }

  private static void awaitRest() {
    eventually("five free tokens", () -> view().at("/tokens/free").asInt() == 5);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static String address(String name) {
    return cluster.node(name).address();
  }

  private static JsonNode view() throws Exception {
    return admin.get("cluster").json();
  }

  private static JsonNode node(String name) throws Exception {
    return view()
        .get("nodes")
        .valueStream()
        .filter(node -> node.get("node").asText().equals(address(name)))
        .findFirst()
        .orElseGet(MissingNode::getInstance);
  }

  private static void awaitState(String name, String state) {
    eventually(name + " " + state, () -> node(name).path("state").asText().equals(state));
  }

  private static Program.Ended tool(String... words) {
    return cluster
        .node("root")
        .tool(Stream.concat(Stream.of("-x", PASSWORD), Stream.of(words)).toArray(String[]::new));
  }

  private static WebClient.WebAnswer at(String name, String command, String body) throws Exception {
    return admin.post("commands/" + command + "?node=" + address(name), body);
  }

  @Test
  void holdersAndWaitersOfEveryNodeAreShownToTheAdministratorAndToTheirOwners() throws Exception {
    TestDaemon leaf = cluster.node("leaf");
    String key = admin.command("adduser", "ann").get("key").asText();
    eventually("the key at the leaf", () -> leaf.command("getusers").get("users").size() == 1);
    at("mid", "drain", "").json();
    CompletableFuture<ClusterSession> waiter =
        CompletableFuture.supplyAsync(() -> leaf.open("Group=mid", "WaitTime=60", "Key=" + key));
    try (ClusterSession anns = leaf.open("Group=low", "Key=" + key);
        Program alloc =
            Program.start(
                folder, "copt_cmd", "alloc", "-n", "2", "--cluster", leaf.address(), "--", "cat")) {
      RunningSolve solve = RunningSolve.endless(anns);
      eventually(
          "two holders and a waiter",
          () -> view().get("holders").size() == 2 && view().get("waiting").asInt() == 1);
      JsonNode holders = view().get("holders");
      assertThat(holders.findValuesAsText("kind")).containsExactly("interactive", "allocation");
      assertThat(holders.findValuesAsText("tokens")).containsExactly("1", "2");
      assertThat(holders.findValuesAsText("node")).containsOnly(leaf.address());
      assertThat(admin.get("status").json().get("treeWaiting").asInt()).isEqualTo(1);
      assertThat(tool("getqueue").out())
          .contains("node " + address("mid") + " is draining (it waits at " + leaf.address() + ")");
      assertThat(tool("getjobs").out())
          .containsPattern("(?m)^" + leaf.address() + " +\\d+ +ann@\\S+ +solving");

      WebClient ann = web.as(key);
      assertThat(ann.get("cluster").json().get("holders").findValuesAsText("user"))
          .containsExactly("ann");
      assertThat(ann.get("queue").json().get("queue").findValuesAsText("node"))
          .containsExactly(leaf.address());
      WebClient stranger = web.as(System.getProperty("user.name") + ":").withSecret("s".repeat(32));
      assertThat(stranger.get("cluster").json().get("holders")).isEmpty();
      assertThat(stranger.get("queue").json().get("queue")).isEmpty();
      ann.post("commands/drain?node=" + leaf.address(), "").assertRefused(403, ErrorCode.FORBIDDEN);

      at("leaf", "interrupt", "{\"arguments\": [" + holders.get(0).get("job") + "]}").json();
      assertThat(solve.result().stoppedBy()).isEqualTo("administrator root@web");
      alloc.closeInput();
      at("mid", "resume", "").json();
      waiter.get().close();
    }
  }

  @Test
  void aRunningBatchJobIsShownToItsOwnerWhereverItsHomeIs() throws Exception {
    String secret = "b".repeat(32);
    WebClient atLeaf = WebClient.of(cluster.node("leaf")).as("bob:").withSecret(secret);
    String job = atLeaf.submit("endless.mps", WebModels.endless());
    eventually("its holder", () -> view().get("holders").findValuesAsText("job").contains(job));

    assertThat(
            web.as("bob:")
                .withSecret(secret)
                .get("cluster")
                .json()
                .get("holders")
                .findValuesAsText("job"))
        .containsExactly(job);
    assertThat(web.as("bob:").withSecret("c".repeat(32)).get("cluster").json().get("holders"))
        .isEmpty();
    admin.command("interrupt", job);
  }

  @Test
  void theToolReachesAGrandchildAndItsFiguresStayTrue() throws Exception {
    TestDaemon leaf = cluster.node("leaf");
    try (ClusterSession first = leaf.open("Group=low");
        ClusterSession second = leaf.open("Group=low")) {
      RunningSolve.solveSmall(first);
      RunningSolve.solveSmall(second);
      assertThat(tool("--node", leaf.address(), "settoken", "0").out())
          .contains("was 3 and now set to 0", "2 sessions keep", "node " + leaf.address());
      awaitState("leaf", "noTokens");
      assertThat(node("leaf").get("tokens")).hasToString("{\"used\":2,\"total\":0}");
      assertThat(node("leaf").get("parent").asText()).isEqualTo(address("mid"));
      assertThat(tool("getinfo").out()).contains("tokens 2 in use, 2 free, 2 in all");
    }
    assertThat(tool("--node", node("leaf").get("name").asText(), "drain", "--wait").code())
        .isZero();
    at("leaf", "resume", "").json();
    at("leaf", "settoken", "{\"arguments\": [\"3\"]}").json();
    for (String name : List.of("root", "leaf")) {
      eventually(
          "the change in the audit log of " + name,
          () ->
              Files.readString(cluster.node(name).folder().resolve("logs/audit.log"))
                  .contains("settoken \"0\""));
    }
  }

  @Test
  void accessIsNotManagedFromAboveAndNothingFromBelow() throws Exception {
    Program.Ended refused = tool("--node", address("mid"), "setpasswd", "hunter2");
    assertThat(refused.code()).isEqualTo(2);
    assertThat(refused.err()).contains("setpasswd cannot be sent to another node");
    assertThat(Files.readString(folder.resolve("root/logs/audit.log"))).doesNotContain("hunter2");
    assertThat(cluster.node("leaf").tool("--node", address("root"), "drain").err())
        .contains("neither this node nor one below it");
    admin.post("commands/drain?node=", "").assertRefused(404, ErrorCode.NOT_FOUND);
    assertThat(tool("dismissnode", address("mid")).err()).contains("is not lost");
  }

  @Test
  void aNodeThatHangsIsMarkedAndHoldsNoOtherUp() throws Exception {
    TestDaemon leaf = cluster.node("leaf");
    try (ClusterSession session = leaf.open("Group=low")) {
      RunningSolve.solveSmall(session);
      eventually("its holder", () -> view().get("holders").size() == 1);
      leaf.program().signal("STOP");
      try {
        awaitState("leaf", "silent");
        assertThat(view().at("/holders/0/old").asBoolean()).isTrue();
        assertThat(admin.get("queue").json().at("/missing/0/reason").asText())
            .isEqualTo("it does not answer");
        assertThat(admin.get("/metrics").text()).contains("copt_cluster_nodes_silent 1.0");
        at("mid", "drain", "").json();
        assertThat(node("mid").get("state").asText()).isEqualTo("draining");
        at("mid", "resume", "").json();
        admin.command("adduser", "cy");
        assertThat(admin.command("deluser", "cy").get("missing").findValuesAsText("node"))
            .containsExactly(leaf.address());
        // It is refused without being sent, so the node has all its tokens when it wakes.
        at("leaf", "drain", "").assertRefused(503, ErrorCode.UNREACHABLE);
      } finally {
        leaf.program().signal("CONT");
      }
      awaitState("leaf", "ready");
    }
  }

  @Test
  void aLostNodeStaysUntilItReturnsOrIsDismissed() throws Exception {
    WebClient atLeaf = WebClient.of(cluster.node("leaf"));
    cluster.node("mid").program().kill();
    awaitState("leaf", "lost");
    assertThat(node("mid").at("/lost/reason").asText()).contains("without warning");
    assertThat(node("leaf").at("/lost/reason").asText()).contains("cut off", address("mid"));
    assertThat(view().at("/tokens/total").asInt()).isEqualTo(1);
    assertThat(admin.get("/metrics").text()).contains("copt_cluster_nodes_lost 2.0");
    assertThat(tool("getnodes").out()).contains("[Lost] " + address("mid") + " since ");
    eventually(
        "an orphan", () -> atLeaf.get("/metrics").text().contains("copt_cluster_parent_lost 1.0"));
    assertThat(atLeaf.get("cluster").json().at("/parent/linked").asBoolean(true)).isFalse();

    cluster.restart("mid");
    awaitRest();
    cluster.node("leaf").program().signal("TERM");
    awaitState("leaf", "lost");
    assertThat(node("leaf").at("/lost/reason").asText()).isEqualTo("it was shut down");
    admin.command("dismissnode", address("leaf"));
    assertThat(view().get("nodes")).hasSize(2);
    assertThat(cluster.node("mid").command("getnodes").get("lost")).isEmpty();

    cluster.restart("leaf");
    awaitRest();
    cluster.node("leaf").command("setparent", "none");
    eventually("a node that was moved away to be gone", () -> view().get("nodes").size() == 2);
    cluster.node("leaf").command("setparent", address("mid"));
  }
}
