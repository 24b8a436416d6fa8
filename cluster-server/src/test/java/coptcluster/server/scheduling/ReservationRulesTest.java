package coptcluster.server.scheduling;

import static coptcluster.server.scheduling.Bookings.allocation;
import static coptcluster.server.scheduling.Bookings.batch;
import static coptcluster.server.scheduling.Bookings.session;
import static coptcluster.server.scheduling.Bookings.spare;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.node.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Who gets a reserved token, and who must give one up. The clock starts at 12:00. */
class ReservationRulesTest extends Scenario {
  private ReservationState state() {
    return cluster.root().reservations().get(0);
  }

  @Test
  void outsidersGetWhatIsLeftAndAreToldWhyNotMore() {
    nodes(2, 1);
    book(night(2, -1));
    assertThat(runs(ask(session("bob")))).isTrue();
    SimulatedSolve second = ask(session("bob"));
    assertThat(second.reason)
        .isEqualTo("the free tokens are kept for reservation night until 2027-01-04 12:10 UTC");
    assertThat(askWithoutWaiting(session("cy")).reason)
        .contains("reservation night until 2027-01-04 12:10 UTC");
    assertThat(List.of(ask(session("Ann"), 60), ask(session("ann"), 60))).allMatch(this::runs);
    assertThat(state().usedTokens()).isEqualTo(2);
    assertThat(second.reason)
        .startsWith("all tokens are in use; tokens are kept for reservation night until");
    cluster.run(570_000);
    assertThat(runs(second)).isFalse();
    cluster.run(20_000);
    assertThat(runs(second)).isTrue();
    assertThat(cluster.root().reservationBook().entries()).isEmpty();
  }

  @Test
  void usersFillTheirReservationFirstAndMayGoBeyondIt() {
    nodes(4, 2);
    cluster.putInGroup(1, "big");
    cluster.run(100);
    book(Bookings.change(night(2, 0), "BIG", 0));
    assertThat(Stream.generate(() -> ask(session("ann")).node).limit(3)).containsExactly(1, 1, 0);
  }

  @Test
  void aNameThatHasAKeyNeedsItEvenIfOnlyAChildKnows() {
    nodes(1, 0);
    book(night(1, 0));
    cluster.scheduler(1).setKeyedNames(Set.of("ann"));
    cluster.run(100);
    assertThat(runs(ask(session("ANN")))).isFalse();
    assertThat(
            runs(
                ask(
                    new Request(
                        "",
                        new Who("127.0.0.1", "ann", "pc", true),
                        0,
                        Requirements.ANY,
                        Set.of()))))
        .isTrue();
  }

  @Test
  void inTheLeadTimeOnlyThoseStartWhoWillBeDone() {
    nodes(Policies.earmarking(1, true), 1);
    book(Bookings.change(night(1, 299), "", 3_600));
    SimulatedSolve untimed = ask(session("bob"));
    SimulatedSolve tooLong = ask(SimulatedSolve.request("cy", 0, Requirements.ANY, 300_000));
    SimulatedSolve inTime = ask(SimulatedSolve.request("di", 0, Requirements.ANY, 200_000));
    assertThat(cluster.running()).containsExactly(inTime);
    cluster.root().deleteReservation("NIGHT");
    assertThat(List.of(untimed, tooLong))
        .allMatch(
            each ->
                each.reason.contains("night from 2027-01-04 12:05 UTC until 2027-01-04 12:15 UTC"));
  }

  @Test
  void theStartStopsJustEnoughJobsSpareOnesAndThenTheYoungest() {
    nodes(3, 3);
    SimulatedSolve racer = ask(spare(session("bob")));
    SimulatedSolve old = ask(batch(session("bob")));
    SimulatedSolve young = ask(batch(session("bob")));
    SimulatedSolve movedBefore =
        ask(session("bob").forBatchJob(new RequestKind.BatchJob("job", false, false)));
    SimulatedSolve interactive = ask(session("bob"));
    SimulatedSolve member = ask(batch(session("ann")));
    book(night(3, 10));
    assertThat(cluster.running()).hasSize(6);
    cluster.run(20_000);
    assertThat(cluster.running()).containsExactlyInAnyOrder(old, movedBefore, interactive, member);
    assertThat(List.of(racer.stops, young.stops)).containsOnly(List.of("reservation night"));
    assertThat(state().lackingTokens()).isZero();

    cluster.root().deleteReservation("night");
    cluster.run(2_000);
    book(night(6, 0));
    assertThat(cluster.running())
        .containsExactlyInAnyOrder(young, movedBefore, interactive, member);
    assertThat(state().lackingTokens()).isEqualTo(3);
  }

  @Test
  void aLaterLackStopsAJobOnlyWhenAUserWaits() {
    nodes(1, 1);
    book(night(1, 0));
    SimulatedSolve job = ask(batch(session("bob")));
    cluster.run(60_000);
    cluster.scheduler(1 - job.node).pause(Pause.DRAINING, true);
    cluster.run(5_000);
    assertThat(state().lackingTokens()).isEqualTo(1);
    assertThat(job.stops).isEmpty();
    SimulatedSolve member = askWithoutWaiting(session("ann"));
    assertThat(cluster.running()).containsExactly(member);
  }

  @Test
  void anOutsiderMayNotTakeTheThreadsOfAReservedToken() {
    nodes(4);
    book(night(2, 0));
    assertThat(runs(ask(session("bob", new Requirements("", "", 3, 0))))).isFalse();
    assertThat(runs(ask(session("ann", new Requirements("", "", 4, 0))))).isTrue();
  }

  @Test
  void anAllocationGoesAroundTheReservedTokens() {
    nodes(3, 2);
    cluster.putInGroup(0, "big");
    book(Bookings.change(night(2, 0), "big", 0));
    assertThat(ask(allocation("bob", 4)).reason).contains("reservation night");
    assertThat(hasStarted(ask(allocation("cy", 3)))).isTrue();
    assertThat(state().lackingTokens()).isZero();
  }

  @Test
  void whatIsEarmarkedIsNeitherTakenFromUsersNorLostToOthers() {
    nodes(Policies.earmarking(1, true), 4);
    book(night(2, 0));
    ask(session("cy"), 20);
    SimulatedSolve starving = ask(allocation("bob", 2));
    assertThat(runs(ask(session("di")))).isFalse();
    assertThat(List.of(ask(session("ann")), ask(session("ann")))).allMatch(this::runs);
    cluster.run(20_000);
    assertThat(hasStarted(starving)).isTrue();
  }

  @Test
  void nothingIsEarmarkedForWhatCannotStartBeforeTheEnd() {
    nodes(Policies.earmarking(1, true), 4);
    book(night(2, 0));
    ask(allocation("bob", 3));
    assertThat(runs(ask(session("cy")))).isTrue();
  }

  @Test
  void anOutsidersTicketLapsesAtTheStart() {
    long[] now = {0};
    List<String> tickets = new ArrayList<>();
    Scheduler node =
        new Scheduler(
            "n-1",
            "host:1",
            SimulatedCluster.inventory(2, 2),
            SchedulerSettings.DEFAULTS,
            () -> now[0],
            () -> SimulatedCluster.EPOCH.plusMillis(now[0]),
            new Random(1),
            effect -> {
              if (effect instanceof Effect.Redirected redirected) {
                tickets.add(redirected.ticket());
              }
            });
    node.addReservation(Bookings.of("night", 2, SimulatedCluster.EPOCH.plusSeconds(1), 60, "ann"));
    for (String user : List.of("ann", "bob")) {
      node.request(session(user).forBatchJob(new RequestKind.BatchJob(user, false, false)), 1, 0);
    }
    now[0] = 1_000;
    assertThat(tickets.stream().map(ticket -> node.claim(ticket).isPresent()))
        .containsExactly(true, false);
  }

  @Test
  void aChildHandsATokenOverWhileTheRootSaysThatNothingIsLacking() {
    nodes(2, 1);
    cluster.putInGroup(1, "small");
    book(night(2, 0));
    ask(session("bob", new Requirements("", "small", 0, 0)));
    SimulatedNode child = cluster.nodes().get(1);
    List<String> idle = List.copyOf(child.running.keySet());
    List<String> asked = new ArrayList<>();
    for (boolean draining : List.of(true, false)) {
      cluster.root().pause(Pause.DRAINING, draining);
      cluster.run(500);
      Request next =
          new Request("next" + draining, session("bob").who(), 0, Requirements.ANY, Set.of());
      child.scheduler.handOver(next, idle, id -> !asked.add(next.id()));
    }
    assertThat(asked).containsExactly("nextfalse");
  }

  @Test
  void aNodeThatHasRestartedIsNotCountedTwice() {
    nodes(0, 2);
    book(night(2, 0));
    NodeStatus later =
        new Scheduler(
                "n1-2",
                "1",
                SimulatedCluster.inventory(2, 2),
                SchedulerSettings.DEFAULTS,
                () -> 0,
                () -> Instant.EPOCH,
                new Random(1),
                effect -> {})
            .status();
    cluster
        .root()
        .fromChild(
            "n1-1",
            new TreeMessage.Up(
                List.of("n1-2"), new TreeMessage.Report(later, ReservationBook.EMPTY)));
    assertThat(cluster.root().addReservation(Bookings.of("more", 1, cluster.wallTime(), 60, "cy")))
        .isPresent();
  }

  @Test
  void aNodeThatIsCutOffKeepsTheReservationByItself() {
    nodes(0, 2);
    book(night(1, 0));
    cluster.enterOnlyAt(1);
    cluster
        .scheduler(0)
        .parentLinked(); // It passes all messages on to nobody, as a root that hangs.
    assertThat(runs(askWithoutWaiting(session("bob")))).isTrue();
    assertThat(askWithoutWaiting(session("bob")).reason)
        .contains("did not answer", "reservation night");
    cluster.scheduler(1).parentLost();
    assertThat(runs(askWithoutWaiting(session("bob")))).isFalse();
    assertThat(runs(askWithoutWaiting(session("ann")))).isTrue();
  }

  @Test
  void theBookOutlivesAWipedRootAndADeletionOutlivesAnAbsence() {
    nodes(1, 1, 1);
    book(night(1, 0));
    book(Bookings.of("other", 1, cluster.wallTime(), 600, "bob"));
    cluster.partition(2, 60_000);
    cluster.root().deleteReservation("other");
    cluster.run(100);
    cluster.eraseDisk(0);
    cluster.restart(0);
    cluster.run(70_000);
    assertThat(cluster.nodes())
        .allSatisfy(
            node ->
                assertThat(node.storedBook.entries())
                    .extracting(entry -> entry.reservation().name())
                    .containsExactly("night"));
  }

  @Test
  void outsidersBringNodesForTheRoomBeyondTheReservation() {
    nodes(0);
    ExpectedNodes expected = new ExpectedNodes(SimulatedCluster.inventory(2, 2), 5);
    cluster.root().expect(expected);
    book(night(2, 0));
    assertThat(cluster.root().waitingFor(expected.inventory(), 10)).isEmpty();
    ask(session("bob"));
    assertThat(expected.nodesFor(cluster.root().waitingFor(expected.inventory(), 10), List.of()))
        .isEqualTo(2);
  }

  @Test
  void lsfCountsOnSpareTokensAndNotOnReservedOnes() {
    nodes(4, 1);
    book(night(3, 0));
    ask(session("ann"));
    ask(spare(session("bob")));
    assertThat(cluster.root().spareLessReserved()).isEqualTo(1 - 2);
  }
}
