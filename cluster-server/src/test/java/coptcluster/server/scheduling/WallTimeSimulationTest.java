package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Placement on nodes that came with ten hours to solve in. */
class WallTimeSimulationTest {
  private static long hours(int count) {
    return Duration.ofHours(count).toMillis();
  }

  private static void leave(SimulatedCluster cluster, int node, int hours) {
    cluster.scheduler(node).setTimeLeft(new TimeLeft(hours(hours), hours(10)));
    cluster.run(3_000);
  }

  private static SimulatedSolve ask(SimulatedCluster cluster, int statedHours) {
    SimulatedSolve solve =
        cluster.submit(
            SimulatedSolve.request("ann", 0, Requirements.ANY, hours(statedHours)), 1_000);
    cluster.run(100);
    return solve;
  }

  @ParameterizedTest
  @CsvSource({
    // Hours left, hours stated, whether it starts
    " 3,  3, true",
    " 2,  3, false",
    " 8,  9, false",
    " 1,  0, true",
    "10, 24, true",
    " 5, 24, true",
    " 4, 24, false"
  })
  void aRequestStartsOnlyWhereItsStatedTimeIsLeft(int left, int stated, boolean starts) {
    SimulatedCluster cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 0, 1);
    leave(cluster, 1, left);
    SimulatedSolve solve = ask(cluster, stated);
    assertThat(solve.node).isEqualTo(starts ? 1 : -1);
    assertThat(solve.reason.contains("wall time too soon")).isEqualTo(!starts);
  }

  @Test
  void nothingIsEarmarkedOnANodeThatEndsTooSoon() {
    SimulatedCluster cluster = Policies.cluster(1, Policies.earmarking(1, true), 0, 1);
    leave(cluster, 1, 2);
    ask(cluster, 3);
    assertThat(ask(cluster, 1).node).isOne();
  }

  @Test
  void aNodeNearItsEndIsTheLastChoice() {
    SimulatedCluster cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 0, 8, 2);
    leave(cluster, 1, 2);
    leave(cluster, 2, 9);
    assertThat(new int[] {ask(cluster, 0).node, ask(cluster, 0).node, ask(cluster, 0).node})
        .containsExactly(2, 2, 1);
  }
}
