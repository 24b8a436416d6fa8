package coptcluster.server.scheduling;

import static coptcluster.server.scheduling.Bookings.ENDLESS;
import static coptcluster.server.scheduling.Bookings.allocation;
import static coptcluster.server.scheduling.Bookings.session;
import static coptcluster.server.scheduling.Bookings.spare;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.node.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A spare token is in nobody's way. */
class SpareTokensTest extends Scenario {
  private List<SimulatedSolve> racers(int count, Requirements requirements) {
    return Stream.generate(() -> ask(spare(session("ann", requirements)))).limit(count).toList();
  }

  private static List<Integer> stops(List<SimulatedSolve> racers) {
    return racers.stream().map(racer -> racer.stops.size()).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void theYoungestGivesWayEvenToAClientThatWillNotWait(int onChild) {
    if (onChild == 0) {
      nodes(3);
    } else {
      nodes(1, onChild);
    }
    List<SimulatedSolve> racers = racers(4, Requirements.ANY);
    assertThat(runs(askWithoutWaiting(session("bob")))).isTrue();
    assertThat(stops(racers)).containsExactly(0, 0, 1, 0);
    assertThat(racers.get(3).place).isEqualTo(1);
  }

  @Test
  void asManyGiveWayAsThereAreWaiters() {
    nodes(2, 3);
    List<SimulatedSolve> racers = racers(5, Requirements.ANY);
    List<SimulatedSolve> waiters =
        Stream.of("bob", "bob", "cy")
            .map(user -> cluster.submit(session(user), ENDLESS, true))
            .toList();
    cluster.run(5_000);
    assertThat(waiters).allMatch(this::runs);
    assertThat(stops(racers)).containsExactly(0, 0, 1, 1, 1);
  }

  @Test
  void severalGiveWayForThreadsOrAnAllocationAndNoneTakesTheirPlace() {
    nodes(6);
    List<SimulatedSolve> racers = racers(7, Requirements.ANY);
    assertThat(hasStarted(ask(allocation("bob", 2)))).isTrue();
    assertThat(runs(ask(session("cy", new Requirements("", "", 3, 0))))).isTrue();
    assertThat(stops(racers)).containsExactly(0, 1, 1, 1, 1, 1, 0);
    assertThat(hasStarted(racers.get(6))).isFalse();
  }

  @Test
  void noneIsStoppedForARequestThatCouldNotStartAnywayAndNoneIsAdded() {
    nodes(3);
    ask(session("cy"));
    List<SimulatedSolve> racers = racers(1, Requirements.ANY);
    ask(allocation("bob", 3));
    assertThat(ask(spare(session("ann"))).reason)
        .isEqualTo("it takes only a token that nobody else waits for");
    assertThat(stops(racers)).containsExactly(0);
  }

  @Test
  void oneGivesWayForTheResourceThatItHolds() {
    nodes(0, 2, 2);
    cluster.declare(0, Map.of("licence", new Stock(2, false, true)));
    Requirements licensed = Requirements.ANY.withResources(Map.of("licence", 1));
    List<SimulatedSolve> racers = new ArrayList<>(racers(2, licensed));
    racers.addAll(racers(1, Requirements.ANY));
    assertThat(runs(askWithoutWaiting(session("bob", licensed)))).isTrue();
    assertThat(stops(racers)).containsExactly(0, 1, 0);
  }

  @Test
  void oneGivesWayForItsOwnUsersLimitAndThoseThatWaitDoNotCount() {
    nodes(Policies.limiting(PerUser.all(1), PerUser.all(1), PerUser.all(99)), 4);
    List<SimulatedSolve> racers = racers(3, Requirements.ANY);
    SimulatedSolve other = ask(spare(session("bob")));
    assertThat(runs(ask(session("ann")))).isTrue();
    assertThat(stops(racers)).containsExactly(1, 0, 0);
    assertThat(runs(other)).isTrue();
    assertThat(ask(session("ann")).place).isEqualTo(1);
    assertThat(cluster.solves()).noneMatch(solve -> solve.turnedAway);
  }

  @Test
  void aKeptTokenIsNotGivenUp() {
    nodes(0, 1);
    SimulatedSolve racer = racers(1, Requirements.ANY).get(0);
    SimulatedSolve waiter = cluster.submit(session("bob"), 1);
    cluster.keepToken(racer, 60);
    cluster.run(30_000);
    assertThat(runs(racer)).isTrue();
    assertThat(waiter.reason).isEqualTo("all tokens are in use");
  }

  @Test
  void theRacerOfAJobThatHasMadeWayOnceLeavesForAReservationOnlyWhileItIsSpare() {
    RequestKind.BatchJob racer = new RequestKind.BatchJob("id", true, false);

    assertThat(session("ann").forBatchJob(racer).leavesForReservations()).isTrue();
    assertThat(session("ann").forBatchJob(racer.kept()).leavesForReservations()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itCostsItsPersonNeitherATurnNorAShare(boolean fairShare) {
    nodes(Policies.ordering(fairShare, 0), 1);
    ask(spare(session("ann")));
    SimulatedSolve first = cluster.submit(session("ann"), ENDLESS);
    cluster.submit(session("bob"), ENDLESS);
    cluster.run(5_000);
    assertThat(cluster.running()).containsExactly(first);
  }

  /** To decline it would have the root offer it again without end. */
  @Test
  void aJobThatIsOfferedAgainWhereItRunsIsWithdrawn() {
    List<TreeMessage.ToRoot> sent = new ArrayList<>();
    Scheduler node =
        new Scheduler(
            "n-1",
            "host:1",
            SimulatedCluster.inventory(2, 2),
            SchedulerSettings.DEFAULTS,
            () -> 0,
            () -> Instant.EPOCH,
            new Random(1),
            effect -> {
              if (effect instanceof Effect.SendUp up) {
                sent.add(up.message().body());
              }
            });
    node.parentLinked();
    Request racer = spare(session("ann"));
    node.fromParent(new TreeMessage.Down(List.of(), new TreeMessage.Offer(racer, 1, "")));
    assertThat(node.claim(((TreeMessage.Answer) sent.get(sent.size() - 1)).ticket())).isPresent();
    sent.clear();
    node.fromParent(new TreeMessage.Down(List.of(), new TreeMessage.Offer(racer, 2, "")));
    assertThat(sent).containsExactly(new TreeMessage.Withdraw(racer.id()));
  }

  @Test
  void itBringsNoNode() {
    nodes(1);
    racers(3, Requirements.ANY);
    assertThat(cluster.root().waitingFor(SimulatedCluster.inventory(2, 2), 10)).isEmpty();
  }

  @Test
  void itGivesWayOnlyToThoseWhoMayHaveItsToken() {
    nodes(2);
    book(night(2, 0));
    List<SimulatedSolve> racers = racers(2, Requirements.ANY);
    ask(session("bob"));
    assertThat(stops(racers)).containsExactly(0, 0);
    assertThat(runs(ask(session("ann")))).isTrue();
    assertThat(stops(racers)).containsExactly(0, 1);
  }
}
