package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Occupant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** An occupant, and the node where it is. */
record Seat(NodeView node, Occupant occupant) {
  /** Spare ones first, and then those that have the least work to lose. */
  static final Comparator<Seat> CHEAPEST_FIRST =
      Comparator.<Seat, Boolean>comparing(seat -> !seat.occupant.spare())
          .thenComparingLong(seat -> seat.occupant.heldMillis() - seat.node.statusMillis);

  static List<Seat> on(Collection<NodeView> nodes) {
    return nodes.stream()
        .flatMap(
            node -> node.status.holdings().occupants().stream().map(each -> new Seat(node, each)))
        .toList();
  }
}
