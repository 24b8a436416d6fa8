package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationSimulationTest {
  /** Under a root with no tokens: node 1 over 2 and 3, node 4 over 5, 6 and 7, and node 8. */
  private static final int[] PARENTS = {-1, 0, 1, 1, 0, 4, 4, 4, 0};

  private static final int[] TOKENS = {0, 1, 2, 2, 0, 2, 2, 3, 4};

  @ParameterizedTest
  @CsvSource({"3, 7=3", "4, 8=4", "5, 1=1 2=2 3=2", "7, 5=2 6=2 7=3", "9, 2=2 7=3 8=4"})
  void itLiesInTheSmallestSubtreeThatFits(int tokens, String parts) {
    SimulatedCluster cluster = new SimulatedCluster(1, SchedulerSettings.DEFAULTS);
    for (int node = 0; node < PARENTS.length; node++) {
      cluster.addNode(PARENTS[node], new SimulatedCluster.Hardware(TOKENS[node], 1, now -> 0));
      cluster.run(1_000);
    }
    cluster.submit(
        SimulatedSolve.request("ann", 0, Requirements.ANY.forAllocation("a", tokens), 0), 10);
    cluster.run(5_000);
    assertThat(
            cluster.root().knownNodes().stream()
                .filter(node -> node.used().tokens() > 0)
                .map(node -> node.address() + "=" + node.used().tokens()))
        .containsExactly(parts.split(" "));
    cluster.run(6_000);
    assertThat(cluster.usedTokens()).isZero();
  }

  @Test
  void itsSessionsPassTheQueueAndNobodyElseGetsItsTokens() {
    SimulatedCluster cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 1, 1, 1);
    cluster.submit(SimulatedSolve.request("ann", 0, Requirements.ANY.forAllocation("a", 3), 0), 30);
    cluster.run(100);
    SimulatedSolve outsider =
        cluster.submit(SimulatedSolve.request("bob", 99, Requirements.ANY, 0), 1);
    cluster.run(40_000);
    assertThat(
            cluster.solves().stream()
                .filter(solve -> solve.request.requirements().isInAllocation())
                .map(solve -> Math.round(solve.waitedSeconds())))
        .containsExactlyInAnyOrder(0L, 0L, 0L, 1L);
    assertThat(outsider.waitedSeconds()).isBetween(29.0, 31.0);
  }
}
