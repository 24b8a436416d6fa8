package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.node.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A request that takes the place of its own process's idle sessions, on a node of three tokens. */
class HandOverTest {
  private static final List<String> IDLE = List.of("ann1", "ann2", "ann3");

  private final List<String> granted = new ArrayList<>();
  private final List<String> ended = new ArrayList<>();
  private final Scheduler scheduler =
      new Scheduler(
          "node-1",
          "host:1",
          SimulatedCluster.inventory(3, 3)
              .withResources(
                  Map.of("gpu", new Stock(0, true, false), "seat", new Stock(1, false, true))),
          SchedulerSettings.DEFAULTS,
          () -> 0,
          () -> Instant.EPOCH.plusSeconds(1),
          new Random(1),
          effect -> {
            if (effect instanceof Effect.Granted grant) {
              granted.add(grant.lease().request().id());
            }
          });

  /** The id begins with the user's name. */
  private static Request request(String id, Requirements requirements) {
    return new Request(
        id, new Who("127.0.0.1", id.substring(0, 3), "laptop"), 0, requirements, Set.of());
  }

  @BeforeEach
  void annHoldsEveryTokenAndBobWaits() {
    IDLE.forEach(id -> scheduler.request(request(id, Requirements.ANY), 0, 0));
    scheduler.request(request("bob1", Requirements.ANY), Long.MAX_VALUE, 0);
    granted.clear();
  }

  private void handOver(Requirements requirements) {
    scheduler.handOver(request("ann4", requirements), IDLE, ended::add);
  }

  @Test
  void theTokenDoesNotPassThroughTheQueue() {
    handOver(Requirements.ANY);

    assertThat(ended).containsExactly("ann1");
    assertThat(granted).containsExactly("ann4");
    assertThat(scheduler.status().used().tokens()).isEqualTo(3);
  }

  @Test
  void asManySessionsEndAsItsThreadsTake() {
    handOver(new Requirements("", "", 2, 0));

    assertThat(ended).containsExactly("ann1", "ann2");
    assertThat(granted).containsExactly("ann4");
  }

  @Test
  void noneEndsForARequestThatLacksSomethingElse() {
    handOver(new Requirements("copt", "", 0, 0));
    handOver(new Requirements("", "elsewhere", 0, 0));
    handOver(Requirements.ANY.withResources(Map.of("gpu", 1)));
    scheduler.pause(Pause.DRAINING, true);
    handOver(Requirements.ANY);

    assertThat(ended).isEmpty();
    assertThat(granted).isEmpty();
    assertThat(scheduler.status().used().tokens()).isEqualTo(3);
  }

  @Test
  void aSessionThatHasBecomeBusyKeepsItsToken() {
    scheduler.handOver(request("ann4", Requirements.ANY), IDLE, id -> false);

    assertThat(granted).isEmpty();
    assertThat(scheduler.leaseCount()).isEqualTo(3);
  }

  @Test
  void aFreeTokenIsNotHadWithoutALender() {
    scheduler.release("bob1");
    scheduler.release("ann1");

    scheduler.handOver(request("ann4", Requirements.ANY), List.of("ann1"), ended::add);

    assertThat(granted).isEmpty();
  }

  private void reserveForCy(int tokens) {
    assertThat(
            scheduler.addReservation(
                Bookings.of("night", tokens, Instant.EPOCH.plusMillis(1), 60, "cy")))
        .isEmpty();
  }

  @Test
  void anOutsiderHandsOverOnlyWhatIsNotReserved() {
    scheduler.release("bob1");
    reserveForCy(1);
    handOver(Requirements.ANY);
    assertThat(ended).isEmpty();

    scheduler.release("ann3");
    handOver(new Requirements("", "", 2, 0));
    assertThat(granted).isEmpty();
    handOver(Requirements.ANY);
    assertThat(granted).containsExactly("ann4");
  }

  @Test
  void onlyTheRootGrantsAResourceOfTheCluster() {
    handOver(Requirements.ANY.withResources(Map.of("seat", 1)));

    assertThat(ended).containsExactly("ann1");
    assertThat(granted).containsExactly("bob1");
  }
}
