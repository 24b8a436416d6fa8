package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The next request to be offered tokens, and how many on which nodes. */
record Selection(PendingRequest pending, Map<NodeView, Integer> site) {
  /** The first in the queue that fits, without taking what is reserved for one before it. */
  static @Nullable Selection next(
      WaitQueue queue, NodeTable nodes, Accounts accounts, SchedulerSettings settings, long now) {
    if (!nodes.hasEligible()) {
      return null;
    }
    Reservations reservations = new Reservations(nodes, settings.policy(), now);
    for (PendingRequest pending : queue.heads(now)) {
      if (accounts.allow(pending.request)) {
        Map<NodeView, Integer> site = site(pending, nodes, reservations, settings);
        if (!site.isEmpty()) {
          return new Selection(pending, site);
        }
        reservations.passed(pending);
        if (!pending.reservedOn.isEmpty()) {
          queue.keepTurn(pending);
        }
      }
    }
    return null;
  }

  private static Map<NodeView, Integer> site(
      PendingRequest pending,
      NodeTable nodes,
      Reservations reservations,
      SchedulerSettings settings) {
    Request request = pending.request;
    Requirements requirements = request.requirements();
    Amounts withheldInCluster = reservations.withheldInCluster(request);
    Predicate<NodeView> fits =
        node ->
            node.status.timeLeft().isEnoughFor(request)
                && nodes.obstacle(
                        node,
                        pending.shape,
                        reservations.withheld(node, request),
                        withheldInCluster)
                    == Obstacle.NONE;
    if (requirements.isAllocation()) {
      return Subtrees.fit(
          requirements.tokens(),
          nodes.eligible(requirements),
          nodes.all(),
          node ->
              fits.test(node)
                  ? node.room(requirements, node.used().plus(reservations.withheld(node, request)))
                  : 0);
    }
    NodeView node = Placement.choose(requirements, nodes, settings, fits);
    return node == null ? Map.of() : Map.of(node, 1);
  }
}
