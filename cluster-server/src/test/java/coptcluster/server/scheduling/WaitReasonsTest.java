package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WaitReasonsTest {
  private SimulatedCluster cluster;

  private SimulatedSolve ask() {
    SimulatedSolve solve =
        cluster.submit(SimulatedSolve.request("ann", 0, Requirements.ANY, 0), 1_000);
    cluster.run(3_000);
    return solve;
  }

  private String pause(int node, Pause pause) {
    cluster.scheduler(node).pause(pause, true);
    cluster.run(3_000);
    return cluster.scheduler(node).status().address();
  }

  @Test
  void aFreeTokenOnAPausedNodeIsNotCalledUsed() {
    cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 1, 1, 1);
    String drained = pause(1, Pause.DRAINING);
    String full = pause(2, Pause.MEMORY);
    ask();
    assertThat(ask().reason)
        .isEqualTo(
            "node %s is draining, and node %s is above its soft memory watermark, and no other node has a token free for it"
                .formatted(drained, full));
  }

  @Test
  void aDrainingNodeWhoseTokensAreTakenIsNoReason() {
    cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 1, 1);
    ask();
    ask();
    pause(1, Pause.DRAINING);
    assertThat(ask().reason).isEqualTo("all tokens are in use");
  }

  @Test
  void manyNodesAreCounted() {
    cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 1, 1, 1, 1, 1);
    for (int node = 0; node < 5; node++) {
      pause(node, Pause.DRAINING);
    }
    assertThat(ask().reason).matches("nodes \\S+, \\S+, \\S+ and 2 more are draining");
  }
}
