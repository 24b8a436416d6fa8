package coptcluster.server.scheduling;

import static coptcluster.server.scheduling.Bookings.ENDLESS;
import static coptcluster.server.scheduling.Bookings.allocation;
import static coptcluster.server.scheduling.Bookings.batch;
import static coptcluster.server.scheduling.Bookings.session;
import static coptcluster.server.scheduling.Bookings.spare;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reservations, races and ordinary work at random, with and without faults. */
class ReservationSimulationTest {
  private static final List<String> USERS = List.of("ann", "bob", "cy", "di");

  private SimulatedCluster cluster;
  private ReservationAudit audit;
  private Random random;
  private final List<SimulatedSolve> racers = new ArrayList<>();
  private final List<String> deleted = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noOutsiderGetsAReservedTokenAndNobodyWaitsForEverBehindASpareOne(boolean faults) {
    List<String> stops = new ArrayList<>();
    int closeCalls = 0;
    for (int seed = 0; seed < Integer.getInteger("seeds", 6); seed++) {
      try {
        simulate(seed, faults);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
      cluster.solves().forEach(solve -> stops.addAll(solve.stops));
      closeCalls += audit.closeCalls;
    }
    assertThat(closeCalls).isPositive();
    assertThat(stops)
        .anyMatch(cause -> cause.startsWith("reservation"))
        .anyMatch(cause -> cause.contains("spare"));
  }

  private void simulate(int seed, boolean faults) {
    random = new Random(seed);
    racers.clear();
    deleted.clear();
    cluster =
        new SimulatedCluster(
            seed, SchedulerSettings.DEFAULTS.withPolicy(Policies.earmarking(20_000, true)));
    for (int node = 0; node < 5; node++) {
      cluster.addNode(
          node == 0 ? -1 : random.nextInt(node),
          new SimulatedCluster.Hardware(2 + random.nextInt(2), 1, now -> 0));
      cluster.putInGroup(node, node % 2 == 0 ? "even" : "odd");
    }
    audit = new ReservationAudit(cluster);
    cluster.run(1_000);
    cluster.setFaultRate(faults ? 0.02 : 0);
    for (int step = 0; step < 150; step++) {
      act(step, faults);
      cluster.run(random.nextInt(4_000));
    }
    cluster.setFaultRate(0);
    cluster.run(30_000);
    for (int pause = 0; pause < 100 && !waitingOrRunning().isEmpty(); pause++) {
      cluster.run(20_000);
    }
    fillWithRacersAndAskAgain();
    assertThat(waitingOrRunning())
        .as("all but the racers, which never end by themselves")
        .isEmpty();
    assertThat(cluster.solves()).allMatch(solve -> solve.results <= 1);
    ReservationBook book = cluster.root().reservationBook();
    assertThat(cluster.nodes()).allMatch(node -> node.storedBook.equals(book));
    assertThat(deleted).allMatch(name -> book.find(name).isEmpty());
  }

  /** Until now, one ordinary token would have been enough to empty the queue. */
  private void fillWithRacersAndAskAgain() {
    audit.booked.forEach(each -> cluster.root().deleteReservation(each.name()));
    audit.booked.clear();
    for (int racer = 0; racer < 15; racer++) {
      cluster.submit(spare(session("ann")), ENDLESS);
    }
    cluster.run(15_000);
    cluster.submit(allocation("bob", 3), 1);
    cluster.submit(session("cy"), 1);
    cluster.run(20_000);
  }

  private List<Request> waitingOrRunning() {
    return cluster.solves().stream()
        .filter(solve -> solve.results == 0 && !solve.turnedAway && !solve.request.isSpare())
        .map(solve -> solve.request)
        .toList();
  }

  private void act(int step, boolean faults) {
    String user = USERS.get(random.nextInt(USERS.size()));
    int work = 1 + random.nextInt(50);
    Request request =
        SimulatedSolve.request(
            user,
            random.nextInt(2),
            Requirements.ANY,
            random.nextBoolean() ? 0 : work * 1_000L + 1_500);
    switch (random.nextInt(faults ? 20 : 18)) {
      case 0, 1 -> book("r" + step, user);
      case 2 -> {
        if (!audit.booked.isEmpty() && random.nextBoolean()) {
          deleted.add(audit.booked.remove(random.nextInt(audit.booked.size())).name());
          cluster.root().deleteReservation(deleted.get(deleted.size() - 1));
        }
      }
      case 3, 4 -> {
        cluster.submit(batch(request), work);
        long waiting = racers.stream().filter(racer -> !Scenario.hasStarted(racer)).count();
        for (int extra = random.nextInt(4); extra >= 0 && waiting < 6; extra--) {
          racers.add(cluster.submit(spare(session(user)), ENDLESS));
        }
      }
      case 5, 6 ->
          racers.stream()
              .filter(racer -> racer.request.isSpare() && cluster.running().contains(racer))
              .findFirst()
              .ifPresent(racer -> cluster.keepToken(racer, work));
      case 7 -> cluster.submit(allocation(user, 2 + random.nextInt(2)), work / 5.0);
      case 8, 9 -> cluster.submit(request, work, true);
      case 10, 11 -> cluster.submit(request, work);
      case 12, 13, 14 -> cluster.submit(batch(request), work);
      case 18 -> cluster.partition(1 + random.nextInt(4), 1 + random.nextInt(20_000));
      case 19 -> cluster.restart(random.nextInt(5));
      default -> {}
    }
  }

  private void book(String name, String user) {
    Set<String> users = new HashSet<>(List.of(user, USERS.get(random.nextInt(2))));
    Reservation added =
        Bookings.change(
            Bookings.of(
                name,
                1 + random.nextInt(6),
                cluster.wallTime().plusSeconds(60 + random.nextInt(30)),
                10 + random.nextInt(60),
                users.toArray(String[]::new)),
            List.of("", "", "even", "odd").get(random.nextInt(4)),
            random.nextBoolean() ? 0 : random.nextInt(40));
    if (cluster.root().addReservation(added).isEmpty()) {
      audit.booked.add(added);
    }
  }
}
