package coptcluster.server.tree;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.SimulatedCluster;
import coptcluster.server.scheduling.node.Scheduler;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Statuses of nodes whose address is their name and the port 1. They report every 2 seconds. */
public final class Statuses {
  private Statuses() {}

  public static NodeStatus of(String id, int used, int total, Pause... pauses) {
    NodeStatus idle =
        new Scheduler(
                id,
                Member.nameIn(id) + ":1",
                SimulatedCluster.inventory(total, 8),
                SchedulerSettings.DEFAULTS,
                () -> 0,
                () -> Instant.EPOCH,
                new Random(1),
                effect -> {})
            .status();
    return new NodeStatus(
        id,
        idle.address(),
        1,
        idle.inventory(),
        Set.of(pauses),
        new Amounts(used, 0, 0, Map.of()),
        idle.holdings(),
        0,
        0,
        idle.reportMillis(),
        idle.sample(),
        idle.timeLeft(),
        idle.bookDigest());
  }
}
