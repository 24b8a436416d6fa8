package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A request for all four of something, among requests for one. */
class EarmarkSimulationTest {
  private static final int MAX_STARVE_SECONDS = 60;
  private static final int LONGEST_SMALL_SECONDS = 20;

  private static final Scarce LICENCES = Scarce.resource("licence", List.of(0, 3, 3));
  private static final List<Scarce> ALL =
      List.of(
          new Scarce(Requirements.ANY, new Requirements("", "", 4, 0), List.of(0, 4)),
          new Scarce(Requirements.ANY, Requirements.ANY.forAllocation("all", 4), List.of(0, 2, 2)),
          Scarce.resource("gpu", List.of(0, 8)),
          LICENCES);

  /** What small and large requests need, and the tokens of the root and its children. */
  record Scarce(Requirements small, Requirements large, List<Integer> tokens) {
    static Scarce resource(String name, List<Integer> tokens) {
      return new Scarce(
          Requirements.ANY.withResources(Map.of(name, 1)),
          Requirements.ANY.withResources(Map.of(name, 4)),
          tokens);
    }

    SimulatedCluster cluster(int seed, QueuePolicy policy) {
      SimulatedCluster cluster =
          Policies.cluster(seed, policy, tokens.stream().mapToInt(Integer::intValue).toArray());
      cluster.declare(0, Map.of("licence", new Stock(4, false, true)));
      cluster.declare(1, Map.of("gpu", new Stock(4, false, false)));
      cluster.run(100);
      return cluster;
    }
  }

  static Stream<Arguments> cases() {
    return ALL.stream()
        .flatMap(scarce -> IntStream.range(0, 4).mapToObj(seed -> Arguments.of(scarce, seed)));
  }

  private static double waitUnderAStream(Scarce scarce, int seed, long maxStarveMillis) {
    Random random = new Random(seed);
    SimulatedCluster cluster = scarce.cluster(seed, Policies.earmarking(maxStarveMillis, true));
    SimulatedSolve large = null;
    for (int step = 0; step < 200; step++) {
      cluster.submit(
          SimulatedSolve.request("ann", 0, scarce.small, 0),
          10 + (LONGEST_SMALL_SECONDS - 10) * random.nextDouble());
      cluster.run(2_000);
      large =
          step == 5 ? cluster.submit(SimulatedSolve.request("bob", 0, scarce.large, 0), 1) : large;
    }
    return large.waitedSeconds();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void itIsPassedUntilMaxStarveAndThenStartsOnceTheRunningHaveEnded(Scarce scarce, int seed) {
    assertThat(waitUnderAStream(scarce, seed, MAX_STARVE_SECONDS * 1000))
        .isBetween((double) MAX_STARVE_SECONDS, MAX_STARVE_SECONDS + LONGEST_SMALL_SECONDS + 1.0);
    assertThat(waitUnderAStream(scarce, seed, 0)).as("with the rule off").isGreaterThan(390);
  }

  private record Outcome(long largeStart, long passers) {}

  /** {@code stated} turns the time that a job of the stream takes into the time that it names. */
  private static Outcome backfill(Scarce scarce, int seed, boolean on, LongUnaryOperator stated) {
    Random random = new Random(seed);
    SimulatedCluster cluster = scarce.cluster(seed, Policies.earmarking(1, on));
    for (int seconds : new int[] {3, 10, 40 + random.nextInt(30), 100 + random.nextInt(30)}) {
      cluster.submit(
          SimulatedSolve.request("ann", 0, scarce.small, seconds * 1000L + 200), seconds);
    }
    cluster.run(1_000);
    SimulatedSolve large = cluster.submit(SimulatedSolve.request("bob", 0, scarce.large, 0), 1);
    cluster.run(100);
    for (int step = 0; step < 100; step++) {
      int seconds = 5 + random.nextInt(step % 2 == 0 ? 20 : 200);
      cluster.submit(
          SimulatedSolve.request("ann", 0, scarce.small, stated.applyAsLong(seconds * 1000L + 200)),
          seconds);
      cluster.run(2_000);
    }
    return new Outcome(
        large.started,
        cluster.solves().stream()
            .filter(solve -> solve.submitted > large.submitted && solve.started < large.started)
            .count());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void backfillUsesTheGapAndNeverDelaysIt(Scarce scarce, int seed) {
    Outcome without = backfill(scarce, seed, false, millis -> millis);
    assertThat(without.passers).isZero();
    assertThat(without.largeStart).isLessThan(135_000);

    Outcome with = backfill(scarce, seed, true, millis -> millis);
    assertThat(with.passers).isGreaterThanOrEqualTo(3);
    assertThat(with.largeStart).isEqualTo(without.largeStart);

    assertThat(backfill(scarce, seed, true, millis -> 0))
        .as("with no time known")
        .isEqualTo(without);
    assertThat(backfill(scarce, seed, true, millis -> 1).largeStart)
        .as("with the times understated")
        .isGreaterThan(without.largeStart + 1_000);
  }

  @Test
  void whatItDoesNotNeedIsNotHeldBack() {
    SimulatedCluster cluster = LICENCES.cluster(1, Policies.earmarking(1, true));
    cluster.submit(SimulatedSolve.request("ann", 0, LICENCES.small, 0), 100);
    cluster.run(1_000);
    cluster.submit(SimulatedSolve.request("bob", 0, LICENCES.large, 0), 1);
    cluster.run(1_000);
    IntStream.range(0, 10).forEach(job -> cluster.submit(0, 500));
    cluster.run(1_000);
    assertThat(cluster.running()).as("all of six tokens but the earmarked one").hasSize(5);
  }
}
