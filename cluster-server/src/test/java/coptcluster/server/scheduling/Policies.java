package coptcluster.server.scheduling;

/** The default policy with one rule changed, and simulated clusters that follow it. */
public final class Policies {
  private static final QueuePolicy USUAL = QueuePolicy.DEFAULTS;

  private Policies() {}

  public static QueuePolicy ordering(boolean fairShare, long ageingMillis) {
    return ordering(new QueuePolicy.FairShare(fairShare, 3_600_000, PerUser.all(1)), ageingMillis);
  }

  static QueuePolicy ordering(QueuePolicy.FairShare fairShare, long ageingMillis) {
    return new QueuePolicy(fairShare, ageingMillis, USUAL.maxStarveMillis(), true, USUAL.limits());
  }

  static QueuePolicy earmarking(long maxStarveMillis, boolean backfill) {
    return new QueuePolicy(USUAL.fairShare(), 0, maxStarveMillis, backfill, USUAL.limits());
  }

  static QueuePolicy limiting(PerUser running, PerUser waiting, PerUser priority) {
    return new QueuePolicy(
        USUAL.fairShare(),
        0,
        USUAL.maxStarveMillis(),
        true,
        new QueuePolicy.UserLimits(running, waiting, priority));
  }

  /** A root and its children, with so many tokens each, that have found each other. */
  static SimulatedCluster cluster(long seed, QueuePolicy policy, int... tokens) {
    return cluster(seed, SchedulerSettings.DEFAULTS.withPolicy(policy), tokens);
  }

  static SimulatedCluster cluster(long seed, SchedulerSettings settings, int... tokens) {
    SimulatedCluster cluster = new SimulatedCluster(seed, settings);
    for (int node = 0; node < tokens.length; node++) {
      cluster.addNode(node == 0 ? -1 : 0, new SimulatedCluster.Hardware(tokens[node], 1, now -> 0));
    }
    cluster.run(1_000);
    return cluster;
  }
}
