package coptcluster.server.tree;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.SimulatedCluster;
import java.net.InetAddress;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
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

  private final class Node {
    final TokenDesk desk;
    final Roster roster = new Roster(() -> 0, InstantSource.system(), () -> {});
    final QueryRelay relay;
    final TreeQueries queries;
    final Map<String, Neighbour> children = new LinkedHashMap<>();
    Optional<Neighbour> parent = Optional.empty();

    Node(String id) {
      desk =
          new TokenDesk(
              id, id + ":1", SimulatedCluster.inventory(1, 1), SchedulerSettings.DEFAULTS);
      relay = new QueryRelay(desk, roster, Runnable::run, () -> parent, () -> children);
      queries = new TreeQueries(desk, roster, relay);
      queries.answer(HAS, (caller, part) -> id.contains(part));
      queries.answer(
          GREET,
          (caller, name) -> {
            if (name.equals(id)) {
              throw new Refusal(ErrorCode.INVALID, "not to itself");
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
        relay.serveParent(parent.orElseThrow(), frame.getQuery());
      } else {
        parent.orElseThrow().receive(frame.getAnswerPart());
      }
    }

    void fromChild(String id, TreeWire.NodeFrame frame) {
      Neighbour child = requireNonNull(children.get(id));
      if (frame.hasQuery()) {
        relay.serveChild(child, ANN, false, frame.getQuery());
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
  }

  @AfterEach
  void close() {
    nodes.values().forEach(node -> node.desk.close());
  }

  @Test
  void anyNodeGetsTheAnswersOfAllThatDoNotRefuse() {
    assertThat(nodes.values())
        .allSatisfy(
            from ->
                assertThat(from.queries.askAll(GREET, ANN, "left-1"))
                    .containsExactly(
                        new Greeting("root-1", "left-1"),
                        new Greeting("leaf-1", "left-1"),
                        new Greeting("right-1", "left-1")));
  }

  @Test
  void onlyTheNodesThatHaveSomethingAreNamed() {
    assertThat(node("right-1").queries.nodesThatHave(HAS, ANN, "le"))
        .containsExactly("left-1:1", "leaf-1:1");
  }
}
