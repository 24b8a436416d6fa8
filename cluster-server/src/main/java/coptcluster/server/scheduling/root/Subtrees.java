package coptcluster.server.scheduling.root;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Spreads an allocation over as small a part of the tree as will hold it. */
final class Subtrees {
  private static final class Subtree {
    int nodes;
    long room;
  }

  private Subtrees() {}

  /** How many tokens each node is to give, or nothing if all together have too little room. */
  static Map<NodeView, Integer> fit(
      int tokens,
      Collection<NodeView> eligible,
      Collection<NodeView> all,
      ToIntFunction<NodeView> roomOf) {
    Map<NodeView, Integer> room = new LinkedHashMap<>();
    eligible.forEach(node -> room.put(node, roomOf.applyAsInt(node)));
    if (room.values().stream().mapToLong(Integer::longValue).sum() < tokens) {
      return Map.of();
    }
    // The tightest single node, which leaves roomier ones for larger allocations.
    Optional<NodeView> single =
        room.entrySet().stream()
            .filter(node -> node.getValue() >= tokens)
            .min(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey);
    if (single.isPresent()) {
      return Map.of(single.get(), tokens);
    }
    List<String> top = smallest(tokens, all, room);
    Map<NodeView, Integer> parts = new LinkedHashMap<>();
    int missing = tokens;
    for (Map.Entry<NodeView, Integer> node :
        room.entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .toList()) {
      if (missing > 0 && node.getKey().isAtOrBelow(top)) {
        parts.put(node.getKey(), Math.min(missing, node.getValue()));
        missing -= node.getValue();
      }
    }
    return parts;
  }

  /** The route to the top of the subtree with the fewest nodes, of those with room enough. */
  private static List<String> smallest(
      int tokens, Collection<NodeView> all, Map<NodeView, Integer> room) {
    Map<List<String>, Subtree> subtrees = new LinkedHashMap<>();
    for (NodeView node : all) {
      for (int depth = 0; depth <= node.route.size(); depth++) {
        Subtree subtree =
            subtrees.computeIfAbsent(node.route.subList(0, depth), unused -> new Subtree());
        subtree.nodes++;
        subtree.room += room.getOrDefault(node, 0);
      }
    }
    return subtrees.entrySet().stream()
        .filter(subtree -> subtree.getValue().room >= tokens)
        .min(Comparator.comparingInt(subtree -> subtree.getValue().nodes))
        .orElseThrow()
        .getKey();
  }
}
