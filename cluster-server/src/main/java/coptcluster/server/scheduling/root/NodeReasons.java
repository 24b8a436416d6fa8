package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.Requirements;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Says on which nodes an obstacle stands, so that a reason tells where to look. */
final class NodeReasons {
  private static final int MAX_NAMED = 3;

  private NodeReasons() {}

  /** The reason for the most hopeful node's obstacle. A lone node needs no name. */
  static String describe(Obstacle obstacle, RequestShape shape, NodeTable nodes) {
    String plain = obstacle.reason(shape.requirements());
    if (nodes.all().size() == 1) {
      return plain;
    }
    return switch (obstacle) {
      case DRAINING, MEMORY_GUARD -> {
        String paused = paused(nodes, shape, node -> true);
        yield paused.isEmpty() ? plain : paused;
      }
      case TOKENS -> tokens(shape, nodes, plain);
      case MEMORY, THREADS -> {
        List<String> lacking =
            addresses(
                nodes.eligible(shape.requirements()),
                node -> nodes.obstacle(node, shape) == obstacle);
        yield lacking.isEmpty() ? plain : plain + " on " + named(lacking);
      }
      default -> plain;
    };
  }

  private static String tokens(RequestShape shape, NodeTable nodes, String plain) {
    String paused = paused(nodes, shape, node -> node.status.freeTokens() > 0);
    if (!paused.isEmpty()) {
      return paused + ", and no other node has a token free for it";
    }
    Requirements requirements = shape.requirements();
    Collection<NodeView> withFreeToken = nodes.eligible(requirements);
    if (withFreeToken.stream()
        .anyMatch(node -> node.status.inventory().engineFor(requirements).isEmpty())) {
      return plain + " on the nodes that have engine " + requirements.engine();
    }
    return withFreeToken.isEmpty() ? plain : plain + " on the nodes that could serve it";
  }

  /** As in "node a:7878 is draining"; empty if no pause keeps the request from a chosen node. */
  private static String paused(NodeTable nodes, RequestShape shape, Predicate<NodeView> chosen) {
    List<String> clauses = new ArrayList<>();
    for (Pause pause : Pause.values()) {
      Obstacle obstacle = pause == Pause.DRAINING ? Obstacle.DRAINING : Obstacle.MEMORY_GUARD;
      List<String> found =
          addresses(nodes.paused(), chosen.and(node -> nodes.obstacle(node, shape) == obstacle));
      if (!found.isEmpty()) {
        String state =
            found.size() == 1
                ? " is " + pause.description()
                : " are " + pause.description().replace("its ", "their ");
        clauses.add(named(found) + state);
      }
    }
    return String.join(", and ", clauses);
  }

  private static List<String> addresses(Collection<NodeView> nodes, Predicate<NodeView> chosen) {
    return nodes.stream().filter(chosen).map(node -> node.status.address()).sorted().toList();
  }

  private static String named(List<String> addresses) {
    int more = addresses.size() - MAX_NAMED;
    return (addresses.size() == 1 ? "node " : "nodes ")
        + String.join(", ", addresses.subList(0, Math.min(addresses.size(), MAX_NAMED)))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
