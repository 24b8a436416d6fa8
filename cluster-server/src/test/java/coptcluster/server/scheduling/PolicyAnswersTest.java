package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.node.Scheduler;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What one node's scheduler tells those whom it does not serve. */
class PolicyAnswersTest {
  private static final Requirements GPU = Requirements.ANY.withResources(Map.of("gpu", 1));

  private final Map<String, Effect> answers = new HashMap<>();
  private long now;
  private Scheduler scheduler = scheduler(QueuePolicy.DEFAULTS);

  private Scheduler scheduler(QueuePolicy policy) {
    Inventory inventory =
        SimulatedCluster.inventory(4, 4)
            .withResources(
                Map.of("gpu", new Stock(1, false, false), "seat", new Stock(0, true, false)));
    return new Scheduler(
        "node-1",
        "host:1",
        inventory,
        SchedulerSettings.DEFAULTS.withPolicy(policy),
        () -> now,
        () -> Instant.EPOCH,
        new Random(1),
        this::note);
  }

  private void note(Effect effect) {
    if (effect instanceof Effect.Granted granted) {
      answers.put(granted.lease().request().id(), effect);
    } else if (effect instanceof Effect.Allocated allocated) {
      answers.put(allocated.requestId(), effect);
    } else if (effect instanceof Effect.Waiting waiting) {
      answers.put(waiting.requestId(), effect);
    } else if (effect instanceof Effect.Refused refused) {
      answers.put(refused.requestId(), effect);
    }
  }

  private static Request request(String id, int priority, Requirements requirements) {
    return new Request(
        id, new Who("127.0.0.1", id.substring(0, 3), "laptop"), priority, requirements, Set.of());
  }

  /** The id begins with the user's name. */
  private String ask(String id, int priority, Requirements requirements) {
    scheduler.request(request(id, priority, requirements), Long.MAX_VALUE, 0);
    return answer(id);
  }

  private String answer(String id) {
    Effect effect = answers.get(id);
    if (effect instanceof Effect.Waiting waiting) {
      return waiting.place() + ": " + waiting.reason();
    }
    return effect instanceof Effect.Refused refused
        ? refused.code() + ": " + refused.message()
        : "granted";
  }

  @Test
  void eachLimitOfAUserIsNamed() {
    scheduler =
        scheduler(
            Policies.limiting(PerUser.all(1), PerUser.all(1), new PerUser(10, Map.of("bob", 99))));
    assertThat(ask("ann1", 11, Requirements.ANY))
        .startsWith("LIMIT_EXCEEDED: Priority 11 is above the 10");
    assertThat(ask("ann2", 10, Requirements.ANY)).isEqualTo("granted");
    assertThat(ask("ann3", 0, Requirements.ANY))
        .isEqualTo("1: the user may hold no more than 1 tokens (MaxRunning)");
    assertThat(ask("ann4", 0, Requirements.ANY)).startsWith("QUEUE_FULL").contains("MaxWaiting");
    assertThat(ask("bob1", 0, Requirements.ANY.forAllocation("a", 2)))
        .startsWith("LIMIT_EXCEEDED")
        .contains("MaxRunning");
    assertThat(ask("bob2", 99, Requirements.ANY)).isEqualTo("granted");
  }

  @Test
  void whatCanNeverBeServedIsRefusedAndTheRestWaits() {
    assertThat(ask("ann1", 0, Requirements.ANY.withResources(Map.of("gpus", 1))))
        .startsWith("NOT_FOUND")
        .endsWith("resource gpus; the resources are: gpu=1, seat=0");
    assertThat(ask("ann2", 0, Requirements.ANY.withResources(Map.of("gpu", 2))))
        .startsWith("LIMIT_EXCEEDED");
    assertThat(ask("ann3", 0, Requirements.ANY.forAllocation("a", 5)))
        .startsWith("LIMIT_EXCEEDED")
        .contains("room for 4 tokens");
    assertThat(ask("ann4", 0, Requirements.ANY.inAllocation("a")))
        .startsWith("SESSION_ENDED: the allocation has ended");
    assertThat(ask("ann5", 0, Requirements.ANY.withResources(Map.of("seat", 1))))
        .startsWith("1: the program that counts resource seat");
    assertThat(ask("ann6", 0, GPU)).isEqualTo("granted");
    assertThat(ask("ann7", 0, GPU)).isEqualTo("2: not enough of resource gpu is free");
    assertThat(ask("ann8", 0, Requirements.ANY.forAllocation("a", 4)))
        .isEqualTo("3: fewer than 4 tokens are free");
  }

  @Test
  void bothSidesOfAnEarmarkAreTold() {
    ask("ann1", 0, Requirements.ANY);
    assertThat(ask("bob1", 0, new Requirements("", "", 4, 0)))
        .isEqualTo("1: not enough threads are free");
    now += QueuePolicy.DEFAULTS.maxStarveMillis();
    scheduler.tick();
    assertThat(answer("bob1")).endsWith("earmarked for it as that comes free");
    assertThat(ask("ann2", 0, Requirements.ANY)).startsWith("2: what is free is earmarked");
    scheduler.release("bob1");
    assertThat(answer("ann2")).isEqualTo("granted");
  }

  @Test
  void placesFollowFairShare() {
    scheduler = scheduler(Policies.ordering(true, 0));
    IntStream.range(0, 7).forEach(job -> ask("ann" + job, 0, Requirements.ANY));
    assertThat(ask("bob1", 0, Requirements.ANY)).isEqualTo("1: all tokens are in use");
    assertThat(scheduler.waiting())
        .extracting(entry -> entry.request().id())
        .containsExactly("bob1", "ann4", "ann5", "ann6");
    assertThat(ask("bob2", 0, Requirements.ANY)).startsWith("3: ");
    assertThat(scheduler.waiting())
        .extracting(entry -> entry.request().id())
        .containsExactly("bob1", "ann4", "bob2", "ann5", "ann6");
  }

  @Test
  void nobodyIsToldAnotherUsersJobId() {
    String secret = "k3x9q2ab-1-b8145093377";
    IntStream.range(0, 6)
        .forEach(
            job ->
                scheduler.request(
                    request("ann" + job, 0, new Requirements("", "", 3, 0))
                        .forBatchJob(new RequestKind.BatchJob(secret, false, true)),
                    Long.MAX_VALUE,
                    0));
    now += QueuePolicy.DEFAULTS.maxStarveMillis();
    scheduler.tick();

    assertThat(ask("bob1", 0, new Requirements("", "", 4, 0)))
        .isNotEqualTo("granted")
        .doesNotContain(secret);
    assertThat(ask("bob2", 0, new Requirements("", "other", 0, 0))).doesNotContain(secret);
    assertThat(scheduler.waiting())
        .extracting(QueueEntry::reason)
        .noneMatch(text -> text.contains(secret));
    assertThat(scheduler.status().toString()).doesNotContain(secret);
  }

  @Test
  void aSessionKeepsItsTokenAndThreadsWhenItsAllocationEnds() {
    Requirements two = new Requirements("", "", 2, 0).forAllocation("a", 2);
    ask("ann1", 0, two);
    scheduler.redeem(
        request("ann2", 0, two), ((Effect.Allocated) answers.get("ann1")).parts().get(0).ticket());
    scheduler.pause(Pause.DRAINING, true);
    ask("ann3", 0, Requirements.ANY.inAllocation("a"));
    assertThat(((Effect.Granted) answers.get("ann3")).lease().request().requirements().threads())
        .isEqualTo(2);
    assertThat(scheduler.status().used()).isEqualTo(new Amounts(2, 4, 0, Map.of()));
    scheduler.release("ann2");
    assertThat(scheduler.status().used()).isEqualTo(new Amounts(1, 2, 0, Map.of()));
    scheduler.release("ann3");
    assertThat(scheduler.status().used()).isEqualTo(Amounts.NONE);
  }

  @Test
  void theRootTellsWhichRequestsAnotherNodeWouldServe() {
    scheduler = scheduler(Policies.limiting(PerUser.all(5), PerUser.UNLIMITED, PerUser.all(99)));
    IntStream.range(0, 7).forEach(job -> ask("ann" + job, 0, Requirements.ANY));
    ask("bob1", 0, GPU);
    ask("bob2", 0, new Requirements("", "", 4, 0));
    ask("bob3", 0, Requirements.ANY);
    assertThat(scheduler.waitingFor(SimulatedCluster.inventory(2, 2), 100))
        .extracting(Request::id)
        .containsExactly("ann4", "bob3");
  }
}
