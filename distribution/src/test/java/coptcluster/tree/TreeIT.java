package coptcluster.tree;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.tree.TreeWire;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three levels: a root, a middle node in a group of its own, and a leaf. */
class TreeIT {
  @TempDir static Path folder;
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster = new TestCluster(folder);
    cluster.add("root", null, "NumToken = 1");
    cluster.add("middle", "root", "NumToken = 2", "[Cluster]", "Groups = Big; spare");
    cluster.add("leaf", "middle", "NumToken = 1");
    cluster.awaitWhole();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void allTokensComeBack() {
    cluster.awaitWhole();
    Program.eventually("all tokens", () -> counts("availableTokens").equals(List.of(1, 2, 1)));
  }

  private static TestDaemon node(String name) {
    return cluster.node(name);
  }

  private static List<Integer> counts(String name) {
    return node("leaf").command("getinfo", "--all").findValues(name).stream()
        .map(JsonNode::asInt)
        .toList();
  }

  private static List<ClusterSession> fill() {
    return Stream.generate(() -> node("leaf").open()).limit(4).toList();
  }

  @Test
  void sessionsEnteringAtTheLeafFillEveryNodeAndOversubscribeNone() {
    List<ClusterSession> sessions = fill();

    assertThat(sessions)
        .extracting(session -> RunningSolve.solveSmall(session).node())
        .containsExactlyInAnyOrder(
            node("root").address(),
            node("middle").address(),
            node("middle").address(),
            node("leaf").address());
    assertThat(counts("activeClients")).containsExactly(1, 2, 1);
    assertRefused(ErrorCode.NO_TOKEN, node("leaf")::open);
    assertRefused(ErrorCode.NO_TOKEN, node("root")::open);
    sessions.forEach(ClusterSession::close);
  }

  @Test
  void aTokenThatWasJustFreedAnywhereIsHadWithoutWaiting() {
    Deque<ClusterSession> sessions = new ArrayDeque<>(fill());
    for (int cycle = 0; cycle < 60; cycle++) {
      sessions.remove().close();
      sessions.add(node(cycle % 2 == 0 ? "root" : "leaf").open("WaitTime=0"));
    }
    sessions.forEach(ClusterSession::close);
  }

  @Test
  void priorityHoldsAcrossTheTree() {
    List<ClusterSession> holders = fill();
    List<String> order = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Void>> waiters = new ArrayList<>();
    for (String entry : List.of("root 1", "middle 1", "leaf 9")) {
      CountDownLatch queued = new CountDownLatch(1);
      ClientSettings settings =
          node(entry.split(" ", 2)[0])
              .settings("WaitTime=60", "Priority=" + entry.split(" ", 2)[1]);
      Consumer<Notice> notices =
          notice -> {
            if (notice.text().startsWith("wait in queue")) {
              queued.countDown();
            }
          };
      waiters.add(
          CompletableFuture.runAsync(
              () -> {
                try (ClusterSession unused =
                    ClusterSession.open(settings, notices, new StopSignal())) {
                  order.add(entry);
                }
              },
              task -> new Thread(task).start()));
      Program.eventually("queued", () -> queued.getCount() == 0);
    }
    assertThat(node("middle").tool("getqueue", "--all").out())
        .contains("3 nodes", "all tokens are in use");

    holders.get(0).close();
    waiters.forEach(CompletableFuture::join);

    assertThat(order).containsExactly("leaf 9", "root 1", "middle 1");
    holders.forEach(ClusterSession::close);
  }

  @Test
  void aGroupIsAPoolAndWhatNoNodeHasIsRefused() {
    try (ClusterSession first = node("root").open("Group=big");
        ClusterSession second = node("leaf").open("Group=BIG")) {
      assertThat(List.of(first.node(), second.node())).containsOnly(node("middle").address());
      assertRefused(ErrorCode.NO_TOKEN, () -> node("root").open("Group=big"));
    }
    assertRefused(ErrorCode.NOT_FOUND, () -> node("leaf").open("Group=gpu", "WaitTime=60"))
        .hasMessageContaining("Big, spare");
    assertRefused(
            ErrorCode.ENGINE_UNAVAILABLE, () -> node("leaf").open("Engine=copt:8", "WaitTime=60"))
        .hasMessageContaining("highs:1.12.0");
  }

  @Test
  void theToolShowsTheLinksAndRefusesACycle() {
    assertThat(node("root").tool("GetNodes").out())
        .contains(
            "[ Info] [cluster] node info\n  [Parent] (null):7878 (Lost)\n  [Child] Node_"
                + node("middle").address()
                + "_N0001, v1.0=2\n  Total num of child nodes is 1\n");

    assertRefused(
            ErrorCode.INVALID, () -> node("root").command("setparent", node("leaf").address()))
        .hasMessageContaining("cycle");
    assertRefused(
            ErrorCode.INVALID, () -> node("middle").command("setparent", node("middle").address()))
        .hasMessageContaining("cycle");
    assertThat(node("root").command("reload").get("nodes").asInt()).isEqualTo(2);

    node("leaf").command("setparent", node("root").address());
    Program.eventually(
        "two children", () -> node("root").command("getnodes").get("children").size() == 2);
    fill().forEach(ClusterSession::close);
    node("leaf").command("setparent", node("middle").address());
    Program.eventually(
        "one child", () -> node("root").command("getnodes").get("children").size() == 1);
  }

  @Test
  void aJobIsInterruptedFromAboveButNotFromBelow() {
    try (ClusterSession session = node("leaf").open("Group=big")) {
      RunningSolve solve = RunningSolve.endless(session);
      String job = solve.jobs().get(0);
      assertThat(node("leaf").command("getjobs", "--all").findValuesAsText("job"))
          .containsExactly(job);

      assertRefused(ErrorCode.FORBIDDEN, () -> node("leaf").command("interrupt", job))
          .hasMessageContaining(node("middle").address());
      assertThat(solve.hasEnded()).isFalse();
      node("root").command("interrupt", job);

      assertThat(solve.result().stoppedBy()).startsWith("administrator");
    }
  }

  @Test
  void aTicketWorksOnceForItsOwnUserAndPassesNoBlacklist() throws IOException {
    Wire.OpenSession.Builder open = Wire.OpenSession.newBuilder().setGroup("big");
    int middle = node("middle").port();
    try (RawClient entry = RawClient.greeted(node("root").port(), Wire.Role.ROLE_CLIENT, "ann");
        RawClient thief = RawClient.greeted(middle, Wire.Role.ROLE_CLIENT, "bob");
        RawClient owner = RawClient.greeted(middle, Wire.Role.ROLE_CLIENT, "ann");
        RawClient again = RawClient.greeted(middle, Wire.Role.ROLE_CLIENT, "ann")) {
      Wire.OpenSession.Builder withTicket =
          open.clone().setTicket(entry.open(open).getRedirect().getTicket());

      assertThat(thief.open(withTicket).getFailure().getCode())
          .isEqualTo(ErrorCode.BAD_TICKET.number());
      assertThat(owner.open(withTicket).hasSessionOpened()).isTrue();
      assertThat(again.open(withTicket).getFailure().getCode())
          .isEqualTo(ErrorCode.BAD_TICKET.number());
      owner.ask(Messages.frame(2).setCloseSession(Wire.CloseSession.getDefaultInstance()));

      assertThat(entry.open(open).getRedirect().getTicket()).isNotEmpty();
      node("middle").command("addblackrule", "127.0.0.1+ann@*");
      assertThatThrownBy(() -> RawClient.greeted(middle, Wire.Role.ROLE_CLIENT, "ann"))
          .hasMessageContaining("filters");
      assertThat(entry.open(open).getFailure().getCode()).isEqualTo(ErrorCode.FILTERED.number());
    } finally {
      node("middle").command("resetfilters");
    }
  }

  @Test
  void aClientCannotSpeakAsANode() throws IOException {
    try (RawClient client = RawClient.greeted(node("root").port(), Wire.Role.ROLE_CLIENT, "ann")) {
      ByteString join =
          TreeWire.NodeFrame.newBuilder()
              .setJoin(TreeWire.JoinTree.newBuilder().setNodeId("x"))
              .build()
              .toByteString();

      assertThat(client.ask(Messages.frame(1).setNode(join)).getFailure().getCode())
          .isEqualTo(ErrorCode.FORBIDDEN.number());
    }
  }

  @Test
  void aChildCannotChangeWhatLiesAboveIt() throws IOException {
    try (ClusterSession session = node("root").open("Group=big");
        RawClient child = RawClient.greeted(node("middle").port(), Wire.Role.ROLE_NODE, "ann")) {
      RunningSolve solve = RunningSolve.endless(session);
      child.ask(
          Messages.frame(1)
              .setNode(
                  TreeWire.NodeFrame.newBuilder()
                      .setJoin(TreeWire.JoinTree.newBuilder().setNodeId("x"))
                      .build()
                      .toByteString()));

      TreeWire.TreeQuery.Builder query =
          TreeWire.TreeQuery.newBuilder()
              .setCommand("interrupt")
              .addArguments(solve.jobs().get(0))
              .setAddress(ByteString.copyFrom(new byte[] {127, 0, 0, 1}))
              .setTimeoutMillis(5_000);
      child.send(
          Messages.frame(0)
              .setNode(TreeWire.NodeFrame.newBuilder().setQuery(query).build().toByteString()));

      child.next(frame -> frame.getNode().toStringUtf8().contains("a child cannot run interrupt"));
      assertThat(solve.interrupt().stoppedBy()).isEqualTo("client");
    }
  }
}
