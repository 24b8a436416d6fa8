package coptcluster.server.tree;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.Balance;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.QueuePolicy;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.SimulatedCluster;
import coptcluster.server.scheduling.TreeMessage;
import coptcluster.server.scheduling.node.Scheduler;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A root with two children, one of which has a child, on links that are plain calls. */
class TreeQueriesTest {
  private static final Caller ANN =
      new Caller(Wire.Role.ROLE_CLIENT, InetAddress.getLoopbackAddress(), "ann", "desk");

  record Greeting(String from, String to) {}

  private static final Query<String, Greeting> GREET =
      new Query<>("greet", QueryCodec.NAME, QueryCodec.record(Greeting.class));
  private static final Query<String, Boolean> HAS = Query.whether("has");

  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final List<String> greeted = new CopyOnWriteArrayList<>();
  private final List<String> reachedFromAbove = new CopyOnWriteArrayList<>();

  private final class Node {
    final TokenDesk desk;
    final TreeQueries queries;
    final Map<String, Neighbour> children = new LinkedHashMap<>();
    Optional<Neighbour> parent = Optional.empty();

    Node(String id) {
      desk =
          new TokenDesk(
              id, id + ":1", SimulatedCluster.inventory(1, 1), SchedulerSettings.DEFAULTS);
      queries = new TreeQueries(desk, Runnable::run, () -> parent, () -> children);
      queries.answer(HAS, (caller, part) -> id.contains(part));
      queries.answer(
          GREET,
          (caller, name) -> {
            greeted.add(id);
            if (name.isEmpty()) {
              throw new Refusal(ErrorCode.INVALID, "no name");
            }
            return new Greeting(id, name);
          });
      nodes.put(id, this);
    }

    Node addChild(String id) {
      Node child = new Node(id);
      children.put(id, new Neighbour(id, child::fromParent));
      child.parent = Optional.of(new Neighbour(desk.nodeId(), frame -> fromChild(id, frame)));
      return child;
    }

    void fromParent(TreeWire.NodeFrame frame) {
      if (frame.hasQuery()) {
        reachedFromAbove.add(desk.nodeId());
        queries.serveParent(parent.orElseThrow(), frame.getQuery());
      } else {
        parent.orElseThrow().receive(frame.getAnswerPart());
      }
    }

    void fromChild(String id, TreeWire.NodeFrame frame) {
      Neighbour child = requireNonNull(children.get(id));
      if (frame.hasQuery()) {
        queries.serveChild(child, ANN, false, frame.getQuery());
      } else {
        child.receive(frame.getAnswerPart());
      }
    }
  }

  private Node node(String id) {
    return requireNonNull(nodes.get(id));
  }

  @BeforeEach
  void link() {
    Node root = new Node("root-1");
    root.addChild("left-1").addChild("leaf-1");
    root.addChild("right-1");
    report("left-1", "left-1", List.of());
    report("leaf-1", "left-1", List.of("leaf-1"));
    report("right-1", "right-1", List.of());
  }

  /** Once, with an interval so long that the root never takes the node for silent. */
  private void report(String id, String through, List<String> route) {
    NodeStatus status =
        new Scheduler(
                id,
                id + ":1",
                SimulatedCluster.inventory(1, 1),
                new SchedulerSettings(
                    Balance.FEEDBACK, Measures.DEFAULT_WEIGHTS, 3_600_000, 1, QueuePolicy.DEFAULTS),
                () -> 0,
                new Random(1),
                effect -> {})
            .status();
    node("root-1")
        .desk
        .execute(
            root ->
                root.fromChild(through, new TreeMessage.Up(route, new TreeMessage.Report(status))));
  }

  @AfterEach
  void close() {
    nodes.values().forEach(node -> node.desk.close());
  }

  @Test
  void anyNodeReachesAnyOtherAndNoneElseAnswers() {
    for (Node from : nodes.values()) {
      for (String target : nodes.keySet()) {
        greeted.clear();

        assertThat(from.queries.askNode(target, GREET, ANN, "ann"))
            .isEqualTo(new Greeting(target, "ann"));
        assertThat(greeted).containsExactly(target);
      }
    }
  }

  @Test
  void aQueryForOneNodeEntersNoOtherBranch() {
    node("leaf-1").queries.askNode("right-1", GREET, ANN, "ann");

    assertThat(reachedFromAbove).containsExactly("right-1");
  }

  @Test
  void aRefusalAndAMissingNodeAreThrown() {
    TreeQueries leaf = node("leaf-1").queries;

    assertThatThrownBy(() -> leaf.askNode("right-1", GREET, ANN, "")).hasMessage("no name");
    assertThatThrownBy(() -> leaf.askNode("right-2", GREET, ANN, "ann"))
        .hasMessageContaining("not in the cluster");
  }

  @Test
  void onlyTheNodesThatHaveSomethingAreNamed() {
    assertThat(node("right-1").queries.nodesThatHave(HAS, ANN, "le"))
        .containsExactly("left-1:1", "leaf-1:1");
  }
}
