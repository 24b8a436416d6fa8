package coptcluster.server.scheduling;

import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The next request to be offered tokens, and how many on which nodes. */
record Selection(Candidate candidate, Map<NodeView, Integer> site) {
  /** The first in the queue that fits, without taking what is reserved for one before it. */
  static @Nullable Selection next(
      WaitQueue queue, NodeTable nodes, Accounts accounts, SchedulerSettings settings, long now) {
    if (!nodes.hasCandidates()) {
      return null;
    }
    Reservations reservations = new Reservations(nodes, settings.policy(), now);
    for (Candidate candidate : queue.heads(now)) {
      if (accounts.allow(candidate.request)) {
        Map<NodeView, Integer> site = site(candidate, nodes, reservations, settings);
        if (!site.isEmpty()) {
          return new Selection(candidate, site);
        }
        reservations.passed(candidate);
        if (!candidate.reservedOn.isEmpty()) {
          queue.keepTurn(candidate);
        }
      }
    }
    return null;
  }

  private static Map<NodeView, Integer> site(
      Candidate candidate, NodeTable nodes, Reservations reservations, SchedulerSettings settings) {
    Request request = candidate.request;
    Requirements requirements = request.requirements();
    Amounts withheldInCluster = reservations.withheldInCluster(request);
    Predicate<NodeView> fits =
        node ->
            node.status.timeLeft().isEnoughFor(request)
                && nodes.obstacle(
                        node,
                        candidate.shape,
                        reservations.withheld(node, request),
                        withheldInCluster)
                    == Obstacle.NONE;
    if (requirements.allocate() > 0) {
      return Subtrees.fit(
          requirements.allocate(),
          nodes.candidates(requirements),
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
