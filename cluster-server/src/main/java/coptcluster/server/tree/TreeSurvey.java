package coptcluster.server.tree;

import coptcluster.server.command.Invocation;
import coptcluster.server.network.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds every node of the tree, and where it hangs. */
public final class TreeSurvey {
  static final String COMMAND = "getnodes";

  /**
   * One node. It has a {@code summary}, or else the {@code error} that kept it from answering.
   *
   * @param parent its address; null at the root
   * @param provision a root's report on its elastic nodes, which is only passed on
   */
  public record Node(
      String address,
      @Nullable String parent,
      @Nullable NodeSummary summary,
      @Nullable Map<String, Object> provision,
      @Nullable String error) {}

  /** What a node says besides its own summary. */
  record Below(List<NodeSummary> children, @Nullable Map<String, Object> provision) {}

  private TreeSurvey() {}

  /** Each parent comes before its children. It blocks. */
  public static List<Node> take(TreeQueries tree, Caller caller) {
    Map<String, String> parents = new HashMap<>();
    List<Node> nodes = new ArrayList<>();
    for (NodeReply node : tree.askWholeTree(new Invocation(caller, COMMAND, List.of()))) {
      String parent = parents.get(node.address());
      if (node.failure() != null) {
        nodes.add(new Node(node.address(), parent, null, null, node.failure().getMessage()));
      } else {
        Below below = node.facts(Below.class);
        below.children().forEach(child -> parents.put(child.node(), node.address()));
        nodes.add(
            new Node(
                node.address(), parent, node.facts(NodeSummary.class), below.provision(), null));
      }
    }
    return nodes;
  }
}
