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
  /** The first in the queue that fits, without taking what is earmarked for one before it. */
  static @Nullable Selection next(
      WaitQueue queue, NodeTable nodes, Accounts accounts, SchedulerSettings settings, long now) {
    if (!nodes.hasEligible()) {
      return null;
    }
    Earmarks earmarks = new Earmarks(nodes, settings.policy(), now);
    for (PendingRequest pending : queue.heads(now)) {
      if (accounts.allow(pending.request)) {
        Map<NodeView, Integer> site = site(pending, nodes, earmarks, settings);
        if (!site.isEmpty()) {
          return new Selection(pending, site);
        }
        earmarks.passed(pending);
        if (!pending.earmarkedOn.isEmpty()) {
          queue.keepTurn(pending);
        }
      }
    }
    return null;
  }

  private static Map<NodeView, Integer> site(
      PendingRequest pending, NodeTable nodes, Earmarks earmarks, SchedulerSettings settings) {
    Request request = pending.request;
    Requirements requirements = request.requirements();
    Amounts withheldInCluster = earmarks.withheldInCluster(request);
    Predicate<NodeView> fits =
        node ->
            node.status.timeLeft().isEnoughFor(request)
                && nodes.obstacle(
                        node, pending.shape, earmarks.withheld(node, request), withheldInCluster)
                    == Obstacle.NONE;
    if (requirements.isAllocation()) {
      return Subtrees.fit(
          requirements.tokens(),
          nodes.eligible(requirements),
          nodes.all(),
          node ->
              fits.test(node)
                  ? node.room(requirements, node.used().plus(earmarks.withheld(node, request)))
                  : 0);
    }
    NodeView node = Placement.choose(requirements, nodes, settings, fits);
    return node == null ? Map.of() : Map.of(node, 1);
  }
}
