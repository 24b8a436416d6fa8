package coptcluster.benchmark;

import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Policies;
import coptcluster.server.scheduling.QueuePolicy;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.SimulatedCluster;
import coptcluster.server.scheduling.Who;
import coptcluster.server.scheduling.node.Scheduler;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** One scheduling decision with a long queue and with a short one. */
final class DecisionBenchmark implements Benchmark {
  private static final int TOKENS = 64;
  private static final int USERS = 50;
  private static final int DECISIONS = 1_000;

  /** A full node whose queue keeps its length: a session ends, the next starts, another comes. */
  private static final class BusyNode {
    private final Random random = new Random(1);
    private final Queue<String> running = new ArrayDeque<>();
    private final Scheduler scheduler;
    private final int waiting;
    private long now;
    private long requests;

    BusyNode(QueuePolicy policy, int waiting) {
      this.waiting = waiting;
      scheduler =
          new Scheduler(
              "node-1",
              "host:1",
              SimulatedCluster.inventory(TOKENS, TOKENS),
              SchedulerSettings.DEFAULTS.withPolicy(policy),
              () -> now,
              () -> Instant.EPOCH,
              random,
              effect -> {
                if (effect instanceof Effect.Granted granted) {
                  running.add(granted.lease().request().id());
                }
              });
      IntStream.range(0, TOKENS + waiting).forEach(unused -> submit());
    }

    private void submit() {
      Who who = new Who("127.0.0.1", "user" + random.nextInt(USERS), "laptop");
      scheduler.request(
          new Request(
              "r" + ++requests, who, 0, Requirements.ANY, Set.of(), 60_000L << random.nextInt(3)),
          Long.MAX_VALUE,
          0);
    }

    void decide() {
      for (int count = 0; count < DECISIONS; count++) {
        now += 10;
        scheduler.release(running.remove());
        submit();
      }
      if (scheduler.waitingCount() != waiting) {
        throw new IllegalStateException(scheduler.waitingCount() + " wait, not " + waiting);
      }
    }

    void tellPlaces() {
      now += 1_000;
      scheduler.tick();
    }
  }

  @Override
  public String name() {
    return "decision";
  }

  @Override
  public void run(Path folder) throws Exception {
    compare("by priority and arrival", QueuePolicy.DEFAULTS);
    compare("with fair share and ageing", Policies.ordering(true, 600_000));
  }

  private static void compare(String rule, QueuePolicy policy) throws Exception {
    BusyNode longQueue = new BusyNode(policy, 100_000);
    BusyNode shortQueue = new BusyNode(policy, 1_000);
    Benchmark.medians(5, 3, longQueue::decide, shortQueue::decide); // Warms the compiler up.
    double[] millis = Benchmark.medians(10, 3, longQueue::decide, shortQueue::decide);
    Benchmark.report(
        DECISIONS + " decisions " + rule + ", 100,000 waiting",
        millis[0],
        "1,000 waiting",
        millis[1],
        "at most 2");
    millis = Benchmark.medians(3, 3, longQueue::tellPlaces, shortQueue::tellPlaces);
    Benchmark.report(
        "the pass each second that tells 100,000 their places",
        millis[0],
        "1,000",
        millis[1],
        "none; it is linear");
  }
}
