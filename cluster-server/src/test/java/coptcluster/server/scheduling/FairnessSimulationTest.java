package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fair share, ageing and users' limits, beside the same runs under the default policy. */
class FairnessSimulationTest {
  static IntStream seeds() {
    return IntStream.range(0, 8);
  }

  private static SimulatedSolve submit(
      SimulatedCluster cluster, String user, int priority, double work) {
    return cluster.submit(SimulatedSolve.request(user, priority, Requirements.ANY, 0), work);
  }

  private static long startedBetween(SimulatedCluster cluster, String user, long from, long to) {
    return cluster.solves().stream()
        .filter(
            solve ->
                solve.request.who().user().equals(user)
                    && solve.started > from
                    && solve.started < to)
        .count();
  }

  /** How many of a sweep start while a colleague's one job waits. */
  private static long startsBeforeAColleague(int seed, QueuePolicy policy) {
    Random random = new Random(seed);
    SimulatedCluster cluster = Policies.cluster(seed, policy, 1, 2, 1);
    IntStream.range(0, 540).forEach(job -> submit(cluster, "ann", 0, 2 + 3 * random.nextDouble()));
    cluster.run(20_000 + random.nextInt(2_000));
    assertThat(startedBetween(cluster, "ann", 0, Long.MAX_VALUE)).isBetween(4L, 40L);
    SimulatedSolve colleague = submit(cluster, "bob", 0, 1);
    while (colleague.results == 0) {
      cluster.run(1_000);
    }
    // A token that was on its way when he came, or was freed in the same moment, does not count.
    return startedBetween(cluster, "ann", colleague.submitted + 10, colleague.started - 10);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aSecondUserGetsTheNextFreeTokenAlthough500AreAhead(int seed) {
    assertThat(startsBeforeAColleague(seed, Policies.ordering(true, 0))).isZero();
    assertThat(startsBeforeAColleague(seed, Policies.ordering(true, 10_000)))
        .as("with ageing")
        .isZero();
    assertThat(startsBeforeAColleague(seed, QueuePolicy.DEFAULTS)).as("by default").isZero();
  }

  @Test
  void tokensAreSplitByShares() {
    SimulatedCluster cluster =
        Policies.cluster(
            1,
            Policies.ordering(
                new QueuePolicy.FairShare(true, 3_600_000, new PerUser(1, Map.of("bob", 3))), 0),
            4);
    for (String user : List.of("ann", "bob")) {
      IntStream.range(0, 400).forEach(job -> submit(cluster, user, 0, 2));
    }
    cluster.run(200_000);
    assertThat(
            (double) startedBetween(cluster, "bob", 0, Long.MAX_VALUE)
                / startedBetween(cluster, "ann", 0, Long.MAX_VALUE))
        .isBetween(2.8, 3.2);
  }

  /** Ann used 100 s ten minutes ago, and Bob 10 s just now. */
  private static String firstAfterOldAndNewUse(long halfLifeMillis) {
    SimulatedCluster cluster =
        Policies.cluster(
            1,
            Policies.ordering(new QueuePolicy.FairShare(true, halfLifeMillis, PerUser.all(1)), 0),
            1);
    submit(cluster, "ann", 0, 100);
    cluster.run(700_000);
    submit(cluster, "bob", 0, 10);
    SimulatedSolve ann = submit(cluster, "ann", 0, 1);
    SimulatedSolve bob = submit(cluster, "bob", 0, 1);
    cluster.run(20_000);
    return ann.started < bob.started ? "ann" : "bob";
  }

  @Test
  void oldUseFades() {
    assertThat(firstAfterOldAndNewUse(60_000)).isEqualTo("ann");
    assertThat(firstAfterOldAndNewUse(86_400_000)).isEqualTo("bob");
  }

  private static double waitUnderAStreamOfHigherPriority(int seed, QueuePolicy policy) {
    SimulatedCluster cluster = Policies.cluster(seed, policy, 0, 1);
    IntStream.range(0, 3).forEach(job -> submit(cluster, "bob", 5, 2));
    cluster.run(100);
    SimulatedSolve humble = submit(cluster, "ann", 0, 1);
    for (int job = 0; job < 100; job++) {
      submit(cluster, "bob", 5, 2);
      cluster.run(2_000);
    }
    return humble.waitedSeconds();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void ageingLetsALowPriorityThrough(int seed) {
    assertThat(waitUnderAStreamOfHigherPriority(seed, Policies.ordering(false, 10_000)))
        .isBetween(50.0, 65.0);
    assertThat(waitUnderAStreamOfHigherPriority(seed, Policies.ordering(true, 10_000)))
        .isBetween(50.0, 65.0);
    assertThat(waitUnderAStreamOfHigherPriority(seed, QueuePolicy.DEFAULTS)).isGreaterThan(200);
  }

  private static long mostRunning(int seed, QueuePolicy policy) {
    Random random = new Random(seed);
    SimulatedCluster cluster = Policies.cluster(seed, policy, 2, 3, 3);
    IntStream.range(0, 60).forEach(job -> submit(cluster, "ann", 0, 3 * random.nextDouble()));
    long[] most = {0};
    cluster.run(60_000, () -> most[0] = Math.max(most[0], cluster.running().size()));
    assertThat(cluster.unfinished()).isZero();
    return most[0];
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aUserHoldsNoMoreThanTheLimitAcrossTheTree(int seed) {
    assertThat(
            mostRunning(
                seed, Policies.limiting(PerUser.all(3), PerUser.UNLIMITED, PerUser.all(99))))
        .isEqualTo(3);
    assertThat(mostRunning(seed, QueuePolicy.DEFAULTS)).isEqualTo(8);
  }

  @Test
  void aNewRootLearnsFromTheNodesWhatEachUserHolds() {
    SimulatedCluster cluster =
        Policies.cluster(
            1, Policies.limiting(PerUser.all(2), PerUser.UNLIMITED, PerUser.all(99)), 0, 2, 2);
    IntStream.range(0, 2).forEach(job -> submit(cluster, "ann", 0, 100));
    cluster.run(1_000);
    cluster.restart(0);
    cluster.run(10_000);
    SimulatedSolve third = submit(cluster, "ann", 0, 1);
    SimulatedSolve another = submit(cluster, "bob", 0, 1);
    cluster.run(100_000);
    assertThat(another.waitedSeconds()).isLessThan(1);
    assertThat(third.waitedSeconds()).isBetween(88.0, 91.0);
  }
}
