package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** One licence, which the root owns, while nodes come and go. */
class LoanSimulationTest {
  private static final Request LICENSED =
      SimulatedSolve.request("ann", 0, Requirements.ANY.withResources(Map.of("licence", 1)), 0);
  private static final Map<String, Stock> ONE = Map.of("licence", new Stock(1, false, true));

  private final SimulatedCluster cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 0, 1);

  /** Node 1 runs with the licence, and node 2 has a token free. */
  private void lend(double seconds) {
    cluster.declare(0, ONE);
    cluster.run(100);
    cluster.submit(LICENSED, seconds);
    cluster.run(1_000);
    cluster.addNode(0, new SimulatedCluster.Hardware(1, 1, now -> 0));
    cluster.run(1_000);
    assertThat(cluster.running()).hasSize(1);
  }

  private SimulatedSolve askAtTheRoot() {
    cluster.enterOnlyAt(0);
    return cluster.submit(LICENSED, 1);
  }

  @Test
  void aRestartedOwnerRemembersWhatANodeThatIsCutOffHolds() {
    lend(100);
    cluster.partition(1, 200_000);
    cluster.restart(0);
    SimulatedSolve second = askAtTheRoot();
    cluster.run(210_000);
    assertThat(second.waitedSeconds()).as("it waits for the holder's word").isBetween(200.0, 203.0);
  }

  @Test
  void withoutItsFileItWouldOverdraw() {
    lend(100);
    cluster.partition(1, 200_000);
    cluster.eraseDisk(0);
    cluster.restart(0);
    askAtTheRoot();
    assertThatThrownBy(() -> cluster.run(50_000)).hasMessageContaining("licence is overdrawn");
  }

  @Test
  void aBorrowerThatRestartsGivesItsLoansBack() {
    lend(1_000);
    SimulatedSolve second = askAtTheRoot();
    cluster.run(1_000);
    cluster.restart(1);
    cluster.run(1_100_000);
    assertThat(cluster.unfinished()).isZero();
    assertThat(second.results).isOne();
  }

  @Test
  void theLoansOfANodeThatStaysAwayAreGivenUp() {
    lend(10);
    cluster.partition(1, 2 * SimulatedCluster.RECLAIM_MILLIS);
    SimulatedSolve second = askAtTheRoot();
    cluster.run(SimulatedCluster.RECLAIM_MILLIS + 10_000);
    assertThat(second.waitedSeconds())
        .isCloseTo(SimulatedCluster.RECLAIM_MILLIS / 1000.0, within(3.0));
  }

  @Test
  void noneIsGrantedWhileTheOwnerIsCutOff() {
    cluster.addNode(0, new SimulatedCluster.Hardware(0, 1, now -> 0));
    cluster.declare(2, ONE);
    cluster.run(1_000);
    cluster.partition(2, 100_000);
    SimulatedSolve solve = askAtTheRoot();
    cluster.run(50_000);
    assertThat(cluster.root().waiting())
        .extracting(QueueEntry::reason)
        .containsExactly("the node that owns resource licence is cut off");
    cluster.run(60_000);
    assertThat(solve.waitedSeconds()).isBetween(100.0, 103.0);
  }

  @Test
  void twoOwnersDoNotAddUp() {
    cluster.declare(0, ONE);
    cluster.declare(1, ONE);
    cluster.run(100);
    askAtTheRoot();
    cluster.run(5_000);
    assertThat(cluster.root().waiting())
        .extracting(QueueEntry::reason)
        .containsExactly("more than one node declares cluster resource licence");
  }
}
