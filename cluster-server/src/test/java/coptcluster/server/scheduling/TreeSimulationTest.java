package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TreeSimulationTest {
  static IntStream seeds() {
    return IntStream.range(0, 200);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noFaultOverdrawsANodeOrAResourceOrLosesOrRepeatsASolve(int seed) {
    Random random = new Random(seed);
    SimulatedCluster cluster =
        new SimulatedCluster(seed, SchedulerSettings.DEFAULTS.withPolicy(anyPolicy(random)));
    int nodes = 2 + random.nextInt(6);
    for (int node = 0; node < nodes; node++) {
      int tokens = node == 0 ? 1 + random.nextInt(2) : random.nextInt(4);
      cluster.addNode(
          node == 0 ? -1 : random.nextInt(node),
          new SimulatedCluster.Hardware(tokens, 1, now -> 0));
    }
    cluster.declare(
        0, Map.of("gpu", new Stock(1, false, false), "seat", new Stock(1, false, true)));
    cluster.declare(1 + random.nextInt(nodes - 1), Map.of("licence", new Stock(2, false, true)));
    cluster.run(1_000);
    int allocatable =
        Math.min(
            3,
            cluster.root().knownNodes().stream().mapToInt(node -> node.inventory().tokens()).sum());
    cluster.setFaultRate(0.02 + 0.2 * random.nextDouble());
    for (int step = 0; step < 100; step++) {
      switch (random.nextInt(20)) {
        case 0 -> cluster.restart(random.nextInt(nodes));
        case 1, 2 -> cluster.partition(random.nextInt(nodes), 1 + random.nextInt(20_000));
        default ->
            cluster.submit(
                SimulatedSolve.request(
                    "user" + random.nextInt(3),
                    random.nextInt(3),
                    anyNeeds(random, allocatable),
                    random.nextInt(2) * 2_500L),
                (random.nextInt(15) == 0 ? 15 : 2) * random.nextDouble());
      }
      cluster.run(random.nextInt(1_000), cluster::checkTokens);
    }

    cluster.setFaultRate(0);
    for (int seconds = 0; seconds < 400 && cluster.unfinished() > 0; seconds++) {
      cluster.run(1_000, cluster::checkTokens);
    }
    cluster.run(30_000, cluster::checkTokens);

    assertThat(cluster.solves()).allSatisfy(solve -> assertThat(solve.results()).isEqualTo(1));
    assertThat(cluster.root().knownNodes()).hasSize(nodes);
    assertThat(cluster.root().knownNodes())
        .allSatisfy(
            node -> {
              assertThat(node.used()).isEqualTo(Amounts.NONE);
              assertThat(node.holdings().loans()).isEmpty();
            });
  }

  private static QueuePolicy anyPolicy(Random random) {
    return new QueuePolicy(
        new QueuePolicy.FairShare(random.nextBoolean(), 60_000, PerUser.all(1)),
        random.nextInt(2) * 5_000L,
        random.nextInt(3) * 2_000L,
        true,
        new QueuePolicy.UserLimits(
            PerUser.all(3 + random.nextInt(5)), PerUser.UNLIMITED, PerUser.all(99)));
  }

  private static Requirements anyNeeds(Random random, int allocatable) {
    return switch (random.nextInt(12)) {
      case 0, 1, 2 -> Requirements.ANY.withResources(Map.of("licence", 1 + random.nextInt(2)));
      case 3 -> Requirements.ANY.withResources(Map.of("licence", 1, "seat", 1));
      case 4 -> Requirements.ANY.withResources(Map.of("gpu", 1, "seat", 1));
      case 5 -> Requirements.ANY.forAllocation("new", 1 + random.nextInt(allocatable));
      default -> Requirements.ANY;
    };
  }

  @Test
  void priorityAndThenArrivalHoldAcrossTheTree() {
    SimulatedCluster cluster = new SimulatedCluster(1, SchedulerSettings.DEFAULTS);
    for (int node = 0; node < 5; node++) {
      cluster.addNode(node - 1, new SimulatedCluster.Hardware(node == 3 ? 1 : 0, 1, now -> 0));
    }
    cluster.run(1_000, () -> {});
    int[] priorities = {0, 0, 5, 99, 5, 0, 99};
    for (int priority : priorities) {
      cluster.submit(priority, 5);
      cluster.run(100, () -> {});
    }
    cluster.run(60_000, cluster::checkTokens);

    assertThat(
            IntStream.range(0, priorities.length)
                .boxed()
                .sorted(
                    Comparator.comparingDouble(
                        index -> cluster.solves().get(index).completionSeconds())))
        .containsExactly(0, 3, 6, 2, 4, 1, 5);
  }

  @Test
  void feedbackBeatsTheOtherPoliciesOnUnequalNodesWithOutsideLoad() {
    double feedback = PlacementScenario.meanCompletionSeconds(Balance.FEEDBACK, 1, 0.3, 1_500);

    assertThat(feedback)
        .isLessThan(PlacementScenario.meanCompletionSeconds(Balance.LEAST_CONN, 1, 0.3, 1_500))
        .isLessThan(PlacementScenario.meanCompletionSeconds(Balance.ROUND_ROBIN, 1, 0.3, 1_500));
  }
}
