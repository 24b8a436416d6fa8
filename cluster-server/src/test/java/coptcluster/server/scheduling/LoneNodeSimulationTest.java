package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.node.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Drives one node's scheduler with seeded events, beside a list that anyone can see is right. */
class LoneNodeSimulationTest {
  private static final int STEPS = 2_000;

  private record Waiting(Request request, long deadline) {}

  private final List<Effect> effects = new ArrayList<>();
  private final List<Waiting> queue = new ArrayList<>();
  private final List<String> holders = new ArrayList<>();
  private long now;
  private int tokens = 2;
  private boolean draining;

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void tokensAddUpAndOrderIsKeptAfterEveryEvent(int seed) {
    Random random = new Random(seed);
    Scheduler scheduler =
        new Scheduler(
            "node",
            "host:1",
            SimulatedCluster.inventory(tokens, 1),
            SchedulerSettings.DEFAULTS,
            () -> now,
            () -> Instant.EPOCH,
            random,
            effects::add);
    int granted = 0;
    for (int step = 0; step < STEPS; step++) {
      List<String> expected = new ArrayList<>();
      act(scheduler, random, "r" + step, expected);
      while (!draining && holders.size() < tokens && !queue.isEmpty()) {
        holders.add(queue.remove(0).request.id());
        expected.add("granted " + holders.get(holders.size() - 1));
        granted++;
      }
      queue.removeIf(
          waiting -> waiting.deadline < 0 && expected.add("NO_TOKEN " + waiting.request.id()));

      String where = "seed " + seed + ", step " + step;
      assertThat(outcomes()).as(where).isEqualTo(expected);
      assertThat(scheduler.status().used().tokens()).as(where).isEqualTo(holders.size());
      assertThat(scheduler.leaseCount()).as(where).isEqualTo(holders.size());
      assertThat(scheduler.waiting().stream().map(QueueEntry::request).toList())
          .as(where)
          .isEqualTo(queue.stream().map(Waiting::request).toList());
    }
    assertThat(granted).isGreaterThan(100);
  }

  private void act(Scheduler scheduler, Random random, String id, List<String> expected) {
    int dice = random.nextInt(100);
    if (dice < 40) {
      Request request =
          new Request(
              id,
              SimulatedCluster.SOMEONE,
              List.of(0, 0, 50, 99).get(random.nextInt(4)),
              Requirements.ANY,
              Set.of());
      long wait = random.nextInt(5) == 0 ? 0 : 1 + random.nextInt(30_000);
      int place =
          (int)
              queue.stream()
                  .filter(ahead -> ahead.request.priority() >= request.priority())
                  .count();
      queue.add(place, new Waiting(request, wait == 0 ? -1 : now + wait));
      scheduler.request(request, wait, 0);
    } else if (dice < 70 && !holders.isEmpty()) {
      String holder = holders.remove(random.nextInt(holders.size()));
      scheduler.release(holder);
      scheduler.release(holder);
    } else if (dice < 75 && !queue.isEmpty()) {
      scheduler.release(queue.remove(random.nextInt(queue.size())).request.id());
    } else if (dice < 80) {
      tokens = random.nextInt(5);
      scheduler.changeInventory(inventory -> inventory.withTokens(tokens));
    } else if (dice < 83) {
      draining = random.nextInt(3) == 0;
      scheduler.pause(Pause.DRAINING, draining);
    } else {
      now += random.nextInt(2_000);
      queue.stream()
          .filter(waiting -> waiting.deadline <= now)
          .sorted(
              Comparator.comparingLong(Waiting::deadline)
                  .thenComparing(waiting -> waiting.request.id()))
          .forEach(waiting -> expected.add("QUEUE_TIMEOUT " + waiting.request.id()));
      queue.removeIf(waiting -> waiting.deadline <= now);
      scheduler.tick();
    }
  }

  private List<String> outcomes() {
    List<String> outcomes = new ArrayList<>();
    for (Effect effect : effects) {
      if (effect instanceof Effect.Granted granted) {
        outcomes.add("granted " + granted.lease().request().id());
      } else if (effect instanceof Effect.Refused refused) {
        outcomes.add(refused.code() + " " + refused.requestId());
      }
    }
    effects.clear();
    return outcomes;
  }
}
