package coptcluster.server.scheduling;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Under the default policy people take turns, and nobody fills the queue for the others. */
class TurnsSimulationTest {
  private static final int MAX_QUEUE = 20;
  private static final Who ANN = new Who("10.0.0.1", "ann", "one");
  private static final Who ROOT = new Who("10.0.0.1", "root", "one");
  private static final Who OTHER_ROOT = new Who("10.0.0.2", "root", "two");
  private static final List<Who> PEOPLE = List.of(ANN, ROOT, OTHER_ROOT);

  static IntStream seeds() {
    return IntStream.range(0, 12);
  }

  private static SimulatedSolve submit(
      SimulatedCluster cluster, Who who, Requirements requirements, double work) {
    return cluster.submit(new Request("", who, 0, requirements, Set.of()), work);
  }

  private static List<SimulatedSolve> sweep(SimulatedCluster cluster, Who who, int jobs) {
    List<SimulatedSolve> sweep =
        Stream.generate(() -> submit(cluster, who, Requirements.ANY, 1)).limit(jobs).toList();
    cluster.run(10);
    return sweep;
  }

  private static SimulatedCluster withSmallQueue(int seed, int... tokens) {
    SchedulerSettings usual = SchedulerSettings.DEFAULTS;
    return Policies.cluster(
        seed,
        new SchedulerSettings(
            usual.balance(), usual.weights(), usual.reportMillis(), MAX_QUEUE, usual.policy()),
        tokens);
  }

  private static List<Who> orderOfStarts(SimulatedCluster cluster) {
    return cluster.solves().stream()
        .sorted(comparingLong(solve -> solve.started))
        .map(solve -> solve.request.who())
        .toList();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void sweepsTakeTurnsAndTwoRootsAreTwoPeople(int seed) {
    SimulatedCluster cluster = Policies.cluster(seed, QueuePolicy.DEFAULTS, 0, 1, 0);
    sweep(cluster, ROOT, 5);
    sweep(cluster, OTHER_ROOT, 3);
    cluster.run(20_000);
    assertThat(orderOfStarts(cluster))
        .containsExactly(ROOT, OTHER_ROOT, ROOT, OTHER_ROOT, ROOT, OTHER_ROOT, ROOT, ROOT);
  }

  @Test
  void aPersonalKeyIsOnePersonOnEveryMachine() {
    Who here = new Who("10.0.0.1", "bob", "one", true);
    Who there = new Who("10.0.0.2", "bob", "two", true);
    SimulatedCluster cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 1);
    sweep(cluster, ANN, 4);
    sweep(cluster, here, 2);
    sweep(cluster, there, 1);
    cluster.run(20_000);
    assertThat(orderOfStarts(cluster)).containsExactly(ANN, here, ANN, here, ANN, there, ANN);
  }

  @Test
  void aStreamOfNewcomersDoesNotStopASweep() {
    SimulatedCluster cluster = Policies.cluster(1, QueuePolicy.DEFAULTS, 1);
    List<SimulatedSolve> sweep = sweep(cluster, ANN, 4);
    for (int container = 0; container < 100; container++) {
      submit(cluster, new Who("10.0.0.3", "root", "container" + container), Requirements.ANY, 1);
      cluster.run(800);
    }
    assertThat(sweep).allMatch(solve -> solve.results == 1);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void requestsStartInTheOrderOfTheirPlaces(int seed) {
    Random random = new Random(seed);
    SimulatedCluster cluster = Policies.cluster(seed, QueuePolicy.DEFAULTS, 0, 1, 0);
    submit(cluster, PEOPLE.get(random.nextInt(3)), Requirements.ANY, 30);
    cluster.run(100);
    for (int job = 0; job < 10; job++) {
      Who who = PEOPLE.get(random.nextInt(3));
      SimulatedSolve solve =
          cluster.submit(
              new Request("", who, job < 7 ? 0 : random.nextInt(3), Requirements.ANY, Set.of()), 1);
      cluster.run(10);
      int first = solve.place;
      cluster.run(1_200);
      if (job < 7) {
        assertThat(first).as("the place told at once").isEqualTo(solve.place);
      }
    }
    List<SimulatedSolve> byPlace =
        cluster.solves().stream().skip(1).sorted(comparingLong(solve -> solve.place)).toList();
    assertThat(byPlace.stream().map(solve -> solve.place))
        .containsExactlyElementsOf(IntStream.rangeClosed(1, 10).boxed().toList());
    cluster.run(60_000);
    assertThat(cluster.unfinished()).isZero();
    assertThat(byPlace).isSortedAccordingTo(comparingLong(solve -> solve.started));
  }

  /** The small ones can also run on the second child, so their people keep having turns. */
  @ParameterizedTest
  @MethodSource("seeds")
  void turnsDoNotTakeWhatIsEarmarkedForALargeRequest(int seed) {
    Random random = new Random(seed);
    SimulatedCluster cluster = Policies.cluster(seed, Policies.earmarking(10_000, true), 0, 4, 2);
    for (int job = 0; job < 300; job++) {
      submit(cluster, ROOT, Requirements.ANY, 5 + 10 * random.nextDouble());
    }
    cluster.run(1_000);
    SimulatedSolve large = submit(cluster, ANN, new Requirements("", "", 4, 0), 1);
    cluster.run(100);
    for (int job = 0; job < 300; job++) {
      submit(cluster, ANN, Requirements.ANY, 5 + 10 * random.nextDouble());
    }
    cluster.run(300_000);
    assertThat(large.waitedSeconds()).as("MaxStarve and two small ones").isLessThan(10 + 2 * 15);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aFloodIsRefusedAloneAndNoAcceptedJobIsLostWhateverFails(int seed) {
    Random random = new Random(seed);
    SimulatedCluster cluster = withSmallQueue(seed, 1, 1, 0, 1);
    cluster.setFaultRate(0.1 * random.nextDouble());
    for (int step = 0; step < 2 * MAX_QUEUE - 2; step++) {
      sweep(cluster, ROOT, random.nextInt(3 * MAX_QUEUE));
      sweep(cluster, step % 2 == 0 ? ANN : OTHER_ROOT, step % 8 < 2 ? 1 : 0);
      switch (random.nextInt(10)) {
        case 0 -> cluster.restart(random.nextInt(4));
        case 1, 2 -> cluster.partition(random.nextInt(4), 1 + random.nextInt(10_000));
        default -> {}
      }
      cluster.run(random.nextInt(500));
    }
    cluster.setFaultRate(0);
    for (int seconds = 0; seconds < 1_000 && cluster.unfinished() > 0; seconds++) {
      cluster.run(1_000);
    }

    assertThat(cluster.solves().stream().filter(solve -> solve.turnedAway))
        .isNotEmpty()
        .allMatch(solve -> solve.request.who().equals(ROOT));
    assertThat(cluster.solves()).allMatch(solve -> solve.results == (solve.turnedAway ? 0 : 1));
  }

  @Test
  void whatOnePersonQueuedInEachPartOfASplitTreeLeavesRoomForOthers() {
    SimulatedCluster cluster = withSmallQueue(1, 0, 0, 0, 0);
    IntStream.range(1, 4).forEach(child -> cluster.partition(child, 10_000));
    for (int node = 0; node < 4; node++) {
      if (node > 0) {
        cluster.scheduler(node).parentLost();
      }
      cluster.enterOnlyAt(node);
      sweep(cluster, ROOT, MAX_QUEUE);
    }
    cluster.run(15_000);

    assertThat(sweep(cluster, ANN, MAX_QUEUE)).noneMatch(solve -> solve.turnedAway);
    assertThat(sweep(cluster, ROOT, 1)).allMatch(solve -> solve.turnedAway);
    assertThat(cluster.unfinished()).isEqualTo(5 * MAX_QUEUE);
  }

  @Test
  void theQueueIsBoundedAndItsLastThirdIsForThoseWithFewRequests() {
    SimulatedCluster cluster = withSmallQueue(1, 0, 0);
    List<Long> accepted =
        IntStream.range(0, MAX_QUEUE + 3)
            .mapToObj(person -> sweep(cluster, new Who("10.0.0.1", "user" + person, "one"), 50))
            .map(sweep -> sweep.stream().filter(solve -> !solve.turnedAway).count())
            .toList();
    assertThat(accepted).startsWith(20L, 20L, 1L).endsWith(1L, 0L);
    assertThat(cluster.unfinished()).isEqualTo(3 * MAX_QUEUE);
  }
}
