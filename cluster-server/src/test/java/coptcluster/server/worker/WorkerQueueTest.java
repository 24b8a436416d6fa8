package coptcluster.server.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class WorkerQueueTest {
  private static final WorkerWire.Load HIGHS = WorkerWire.Load.newBuilder().setName("a").build();
  private static final WorkerWire.Load SCIP = WorkerWire.Load.newBuilder().setName("b").build();

  private final WorkerQueue<String> queue = new WorkerQueue<>(Duration.ofNanos(100), 3);

  @Test
  void aJobWaitsOnlyUntilTheYoungestJobOfItsKindCountsAsLong() {
    queue.taken(HIGHS, "old", 0);
    queue.taken(HIGHS, "young", 50);
    queue.taken(SCIP, "other", 140);

    assertThat(queue.join(HIGHS, 120).orElseThrow().patienceNanos()).isEqualTo(30);
    assertThat(queue.join(HIGHS, 150)).isEmpty();
    queue.released("young");
    assertThat(queue.join(HIGHS, 120)).isEmpty();
  }

  @Test
  void aFreeWorkerGoesToTheJobOfItsKindThatHasWaitedLongest() {
    queue.taken(SCIP, "other", 0);
    queue.taken(HIGHS, "worker", 0);
    WorkerQueue.Turn<String> other = queue.join(SCIP, 1).orElseThrow();
    WorkerQueue.Turn<String> first = queue.join(HIGHS, 2).orElseThrow();
    WorkerQueue.Turn<String> second = queue.join(HIGHS, 3).orElseThrow();

    assertThat(queue.handOver(HIGHS, "worker", 90)).isTrue();

    assertThat(queue.leave(other)).isEmpty();
    assertThat(queue.leave(second)).isEmpty();
    assertThat(queue.leave(first)).contains("worker");
    assertThat(queue.handOver(HIGHS, "late", 95)).as("nobody is left to release it").isFalse();
    assertThat(queue.join(HIGHS, 100).orElseThrow().patienceNanos()).isEqualTo(90);
  }

  @Test
  void workersStartForWaitingJobsOnlyWhileCoresAreFree() {
    queue.taken(HIGHS, "worker", 0);
    var unused = queue.join(HIGHS, 1);
    assertThat(queue.wantsWorker(HIGHS, 0)).isTrue();
    assertThat(queue.wantsWorker(HIGHS, 1)).isFalse();

    unused = queue.join(HIGHS, 2);
    unused = queue.join(HIGHS, 3);
    assertThat(queue.wantsWorker(HIGHS, 1)).isTrue();
    assertThat(queue.wantsWorker(HIGHS, 2)).isFalse();
  }
}
