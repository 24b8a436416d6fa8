package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses one of the nodes that can take a request. */
final class Placement {
  private Placement() {}

  /** A node whose wall time is near is chosen only if no other fits. */
  static @Nullable NodeView choose(
      Requirements requirements,
      NodeTable table,
      SchedulerSettings settings,
      Predicate<NodeView> fits) {
    NodeView best = best(requirements, table, settings, fits);
    if (best == null || !best.status.timeLeft().isShort()) {
      return best;
    }
    NodeView lasting =
        best(requirements, table, settings, fits.and(node -> !node.status.timeLeft().isShort()));
    return lasting == null ? best : lasting;
  }

  /** The node with the lowest score. Of equals, the one whose last turn lies furthest back. */
  private static @Nullable NodeView best(
      Requirements requirements,
      NodeTable table,
      SchedulerSettings settings,
      Predicate<NodeView> fits) {
    NodeView best = null;
    double lowest = Double.POSITIVE_INFINITY;
    for (NodeView node : table.eligible(requirements)) {
      double score =
          switch (settings.balance()) {
            case FEEDBACK -> loadForCapacity(node, requirements, table, settings.weights());
            case LEAST_CONN -> (double) node.used().tokens() / node.status.inventory().tokens();
            case ROUND_ROBIN -> 0;
          };
      boolean better =
          best == null || score < lowest || (score == lowest && node.lastTurn < best.lastTurn);
      if (better && fits.test(node)) {
        best = node;
        lowest = score;
      }
    }
    return best;
  }

  /**
   * L / S as it would be with the request on the node. Placements since the last sample count as if
   * it had seen them, or a burst would all go to the node that looked best before it.
   */
  private static double loadForCapacity(
      NodeView node, Requirements requirements, NodeTable table, Measures weights) {
    Inventory inventory = node.status.inventory();
    Measures load = node.status.sample().load();
    int threads = node.threadsSinceSample + inventory.threads(requirements.threads());
    double newJobs = load.jobs() + node.placedSinceSample;
    // With less than one new job a node, a single one would otherwise outweigh any real load.
    double input = newJobs / Math.max(1, table.meanNewJobs());
    Measures expected =
        new Measures(
            load.cpu() + (double) threads / inventory.cores(),
            load.memory(),
            input,
            load.disk(),
            load.network());
    double capacity =
        node.status.sample().capacity().shareOf(table.largestCapacity()).weighted(weights);
    return expected.weighted(weights) / Math.max(capacity, 1e-6);
  }
}
