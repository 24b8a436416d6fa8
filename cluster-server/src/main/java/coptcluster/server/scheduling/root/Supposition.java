package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Request;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Changes the root's view as if occupants had left and requests had started, until it is closed. So
 * the rules that place a request also tell whom to stop for it.
 */
final class Supposition implements AutoCloseable {
  private final NodeTable nodes;
  private final Accounts accounts;
  private final long now;
  private final Set<Seat> gone = new LinkedHashSet<>();
  private final List<Runnable> undoStarts = new ArrayList<>();

  Supposition(NodeTable nodes, Accounts accounts, long now) {
    this.nodes = nodes;
    this.accounts = accounts;
    this.now = now;
  }

  void leaves(Seat seat) {
    if (gone.add(seat)) {
      nodes.setGone(seat.node(), seat.occupant(), true);
      accounts.add(seat.occupant().user(), -seat.occupant().cost().tokens(), now);
    }
  }

  void stays(Seat seat) {
    if (gone.remove(seat)) {
      nodes.setGone(seat.node(), seat.occupant(), false);
      accounts.add(seat.occupant().user(), seat.occupant().cost().tokens(), now);
    }
  }

  void starts(Request request, Map<NodeView, Integer> site) {
    site.forEach(
        (node, tokens) -> {
          Amounts cost = node.cost(request.requirements().part(tokens));
          long key = -1L - undoStarts.size(); // No offer has such a number.
          nodes.setAside(node, request, cost, key);
          accounts.add(request.who().user(), cost.tokens(), now);
          undoStarts.add(
              () -> {
                nodes.settle(node, request.requirements(), cost, key);
                accounts.add(request.who().user(), -cost.tokens(), now);
              });
        });
  }

  /**
   * Lets just so many leave that the goal is reached, the first of the candidates by preference,
   * and returns them. If even all would not do, none leaves.
   */
  Optional<List<Seat>> leaveUntil(BooleanSupplier goal, List<Seat> candidates) {
    int tried = 0;
    while (!goal.getAsBoolean()) {
      if (tried == candidates.size()) {
        candidates.forEach(this::stays);
        return Optional.empty();
      }
      int next = Math.min(candidates.size(), 2 * tried + 1);
      candidates.subList(tried, next).forEach(this::leaves);
      tried = next;
    }
    List<Seat> needed = new ArrayList<>();
    for (int index = tried - 1; index >= 0; index--) {
      Seat seat = candidates.get(index);
      stays(seat);
      if (!goal.getAsBoolean()) {
        leaves(seat);
        needed.add(seat);
      }
    }
    return Optional.of(needed);
  }

  @Override
  public void close() {
    undoStarts.forEach(Runnable::run);
    List.copyOf(gone).forEach(this::stays);
  }
}
