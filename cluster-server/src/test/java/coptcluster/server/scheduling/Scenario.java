package coptcluster.server.scheduling;

import static coptcluster.server.scheduling.Bookings.ENDLESS;
import static org.assertj.core.api.Assertions.assertThat;

/** What tests of single rules share: a simulated cluster, whose requests are made one at a time. */
abstract class Scenario {
  SimulatedCluster cluster;

  void nodes(int... tokens) {
    nodes(QueuePolicy.DEFAULTS, tokens);
  }

  void nodes(QueuePolicy policy, int... tokens) {
    cluster = Policies.cluster(1, policy, tokens);
  }

  /** Its solve never ends by itself. */
  SimulatedSolve ask(Request request) {
    return ask(request, ENDLESS);
  }

  SimulatedSolve ask(Request request, double work) {
    SimulatedSolve solve = cluster.submit(request, work);
    cluster.run(2_500);
    return solve;
  }

  SimulatedSolve askWithoutWaiting(Request request) {
    SimulatedSolve solve = cluster.submit(request, ENDLESS, true);
    cluster.run(4_000);
    return solve;
  }

  boolean runs(SimulatedSolve solve) {
    return cluster.running().contains(solve);
  }

  static boolean hasStarted(SimulatedSolve solve) {
    return solve.started != Long.MAX_VALUE;
  }

  /** For Ann, for 10 minutes from so many seconds ahead. */
  Reservation night(int tokens, long inSeconds) {
    return Bookings.of("night", tokens, cluster.wallTime().plusSeconds(inSeconds), 600, "ann");
  }

  void book(Reservation reservation) {
    assertThat(cluster.root().addReservation(reservation)).isEmpty();
    cluster.run(2_000);
  }
}
