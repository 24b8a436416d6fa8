package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.run.EngineVersion;
import coptcluster.server.scheduling.node.Scheduler;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A request that names no engine gets the same one, wherever it enters and whatever fails. */
class DefaultEngineSimulationTest {
  private static final EngineVersion COPT = new EngineVersion("copt", "8.0.4");
  private static final Requirements HIGHS = new Requirements("highs", "", 0, 0);

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  private static SimulatedCluster withCoptOn(int node, long seed, int... tokens) {
    SimulatedCluster cluster = Policies.cluster(seed, QueuePolicy.DEFAULTS, tokens);
    cluster.install(node, "copt", COPT);
    cluster.run(100);
    return cluster;
  }

  private static SimulatedSolve ask(
      SimulatedCluster cluster, Requirements requirements, double work) {
    SimulatedSolve solve = cluster.submit(SimulatedSolve.request("ann", 0, requirements, 0), work);
    cluster.run(100);
    return solve;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noFaultTurnsCoptIntoHighs(int seed) {
    Random random = new Random(seed);
    SimulatedCluster cluster = withCoptOn(seed % 4, seed, 1, 2, 2, 1);
    cluster.setFaultRate(0.1 * random.nextDouble());
    for (int step = 0; step < 60; step++) {
      switch (random.nextInt(8)) {
        case 0 -> cluster.restart(random.nextInt(4));
        case 1 -> cluster.partition(random.nextInt(4), 1 + random.nextInt(20_000));
        default -> cluster.submit(0, random.nextDouble());
      }
      cluster.run(random.nextInt(1_000));
    }
    cluster.setFaultRate(0);
    cluster.run(200_000);
    assertThat(cluster.solves())
        .allMatch(solve -> solve.results == 1)
        .extracting(solve -> solve.engine)
        .containsOnly("copt");
  }

  @Test
  void theRootsSettingOutranksWhatChildrenHaveOrPrefer() {
    SimulatedCluster cluster = withCoptOn(1, 1, 0, 1);
    cluster.install(0, "highs");
    assertThat(ask(cluster, Requirements.ANY, 1).engine).isEqualTo("highs");
    assertThat(cluster.scheduler(1).defaultEngine()).isEqualTo("highs");

    cluster.install(0, "");
    cluster.install(1, "highs", COPT);
    cluster.run(2_000);
    assertThat(ask(cluster, Requirements.ANY, 1).engine).isEqualTo("copt");
  }

  @Test
  void itWaitsForABusyOrDrainingNodeAndHoldsNobodyElseUp() {
    SimulatedCluster cluster = withCoptOn(1, 1, 1, 1);
    ask(cluster, Requirements.ANY, 5);
    SimulatedSolve second = ask(cluster, Requirements.ANY, 1);
    assertThat(second.reason).isEqualTo("all tokens are in use on the nodes that have engine copt");
    assertThat(ask(cluster, HIGHS, 1).node).isZero();

    cluster.scheduler(1).pause(Pause.DRAINING, true);
    cluster.run(10_000);
    assertThat(second.reason).matches("node \\S+ is draining");
    cluster.scheduler(1).pause(Pause.DRAINING, false);
    cluster.run(100);
    assertThat(second.engine).isEqualTo("copt");
  }

  @Test
  void aLostNodeIsWaitedForUntilItSaysThatItsCoptIsGone() {
    SimulatedCluster cluster = withCoptOn(1, 1, 1, 1);
    cluster.enterOnlyAt(0);
    cluster.partition(1, 60_000);
    cluster.run(20_000);
    SimulatedSolve solve = ask(cluster, Requirements.ANY, 1);
    SimulatedSolve allocation = ask(cluster, Requirements.ANY.forAllocation("a", 1), 1);
    assertThat(List.of(solve, allocation))
        .allMatch(each -> each.accepted && each.reason.startsWith("no node that has engine copt"));

    cluster.install(1, "copt"); // Its folder is there, but does not start.
    cluster.run(60_000);
    assertThat(solve.engine).isEmpty();
    cluster.install(1, "");
    cluster.run(100);
    assertThat(solve.engine).isEqualTo("highs");
  }

  @Test
  void whatWaitsAtARootWithNoTokensFollowsTheFirstCopt() {
    SimulatedCluster cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 0, 1);
    cluster.scheduler(1).pause(Pause.DRAINING, true);
    SimulatedSolve solve = ask(cluster, Requirements.ANY, 1);
    cluster.install(1, "copt", COPT);
    cluster.scheduler(1).pause(Pause.DRAINING, false);
    cluster.run(100);
    assertThat(solve.engine).isEqualTo("copt");
  }

  @Test
  void aGroupWithoutTheDefaultIsRefusedByName() {
    SimulatedCluster cluster = withCoptOn(1, 1, 1, 1);
    cluster
        .root()
        .changeInventory(own -> new Inventory(1, 1, 0, own.engines(), "", Set.of("small")));
    assertThat(ask(cluster, new Requirements("", "small", 0, 0), 1).reason)
        .isEqualTo(
            "the default engine, copt, is not installed in group small; present: highs:1.12.0");
    assertThat(ask(cluster, new Requirements("highs", "small", 0, 0), 1).engine).isEqualTo("highs");
  }

  @Test
  void anAllocationsSessionsGetTheEngineThatItsNodesWereChosenFor() {
    for (Requirements requirements : List.of(Requirements.ANY, HIGHS)) {
      SimulatedCluster cluster = withCoptOn(2, 1, 0, 2, 3);
      ask(cluster, requirements.forAllocation("a", 2), 10);
      cluster.run(20_000);
      assertThat(
              cluster.solves().stream()
                  .filter(solve -> solve.request.requirements().isInAllocation()))
          .extracting(solve -> solve.engine)
          .containsOnly(requirements.orEngine("copt").engine());
    }
  }

  @Test
  void aNodeThatLeavesItsTreeForGoodHasItsOwnDefaultAgain() {
    Scheduler child = withCoptOn(0, 1, 1, 1).scheduler(1);
    child.parentLost();
    assertThat(child.defaultEngine()).isEqualTo("copt");
    child.parentGivenUp();
    assertThat(child.defaultEngine()).isEqualTo("highs");
  }
}
