package coptcluster.server.scheduling;

import java.util.Collection;

/**
 * What a node has learnt of the engine that its tree gives a request which names none. It is kept
 * over lost links and restarts, so that no fault turns a solve for COPT into one for HiGHS.
 *
 * @param inherited what the root last told this node; empty if it has no parent
 * @param coptNode at a root, the lasting name of a node below that has COPT, whether or not that
 *     node is linked now; empty if there is none, or if the root has a default of its own
 */
public record DefaultEngine(String inherited, String coptNode) {
  public static final DefaultEngine UNKNOWN = new DefaultEngine("", "");
  private static final String COPT = "copt";

  /** The default, at a node with this inventory. */
  public String at(Inventory own) {
    if (!inherited.isEmpty()) {
      return inherited;
    }
    return coptNode.isEmpty() ? own.ownDefaultEngine() : COPT;
  }

  /** Whether the default rests on a node other than this one, which may be away for now. */
  public boolean comesFromElsewhere() {
    return !inherited.isEmpty() || !coptNode.isEmpty();
  }

  public static DefaultEngine inheriting(String told) {
    return new DefaultEngine(told, "");
  }

  public DefaultEngine withoutParent() {
    return new DefaultEngine("", coptNode);
  }

  /** Only the node's own word that it has COPT no more makes a root forget it. */
  public DefaultEngine seeing(Inventory own, Collection<NodeStatus> below) {
    if (!own.defaultEngine().isEmpty()) {
      // Nothing below matters, and a node from Slurm would be remembered long after it has left.
      return new DefaultEngine(inherited, "");
    }
    String known = coptNode;
    for (NodeStatus node : below) {
      // A COPT that does not start at present is still the node's own default.
      if (node.name().equals(known)
          && !hasCopt(node)
          && !node.inventory().defaultEngine().startsWith(COPT)) {
        known = "";
      }
    }
    if (known.isEmpty()) {
      known =
          below.stream()
              .filter(DefaultEngine::hasCopt)
              .map(NodeStatus::name)
              .findFirst()
              .orElse("");
    }
    return new DefaultEngine(inherited, known);
  }

  private static boolean hasCopt(NodeStatus node) {
    return node.inventory().engines().stream().anyMatch(engine -> engine.matches(COPT));
  }
}
