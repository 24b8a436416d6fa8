package coptcluster.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.fake.FakeClock;
import coptcluster.fake.FakeLink;
import coptcluster.fake.FakeNode;
import coptcluster.model.run.StopSignal;
import coptcluster.settings.ClientSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Requests for a token on a node that has none free. */
@Timeout(120)
class TokenRequestTest {
  private final FakeClock clock = new FakeClock();
  private final FakeNode node = new FakeNode("full", clock);
  private final List<ClusterSession> sessions = new CopyOnWriteArrayList<>();
  private Runnable whenQueued = () -> {};

  @AfterEach
  void closeSessions() {
    sessions.forEach(ClusterSession::close);
  }

  private ClusterSession open() {
    ClusterSession session =
        ClusterSession.open(
            ClientSettings.of(Map.of("Cluster", node.address.toString()), notice -> {}),
            FakeNode.dialler(node),
            clock,
            notice -> {
              if (notice.toString().contains("place 1 in the queue")) {
                whenQueued.run();
              }
            },
            new StopSignal());
    sessions.add(session);
    return session;
  }

  /** The second request goes as far as it can during the first one's offer of two idle sessions. */
  private Future<ClusterSession> openTwo(Runnable beforeSecond, Runnable afterSecond) {
    node.tokens = 2;
    open().lendWhenIdle();
    open().lendWhenIdle();
    FutureTask<ClusterSession> second = new FutureTask<>(this::open);
    node.path =
        (link, frame) -> {
          if (frame.getOpenSession().getLendersCount() > 0) {
            node.path = FakeLink.Path.CLEAR;
            beforeSecond.run();
            Thread thread = new Thread(second);
            thread.start();
            // Until it has ended, or waits for a lock.
            while (thread.isAlive()
                && !(LockSupport.getBlocker(thread) instanceof AbstractQueuedSynchronizer)) {
              Thread.onSpinWait();
            }
            afterSecond.run();
          }
          return false;
        };
    open();
    return second;
  }

  @Test
  void twoRequestsAtOnceEachGetAnIdleToken() throws InterruptedException, ExecutionException {
    openTwo(() -> {}, () -> {}).get();

    assertThat(node.sessions()).containsExactlyInAnyOrder("full3", "full4");
  }

  @Test
  void aRequestInTheQueueGoesOnDuringAnothersOffer() {
    AtomicBoolean wentOn = new AtomicBoolean();
    whenQueued =
        () -> {
          wentOn.set(true);
          Thread.currentThread().interrupt();
        };

    Future<ClusterSession> second =
        openTwo(() -> node.queues = true, () -> assertThat(wentOn).isTrue());

    assertThatThrownBy(second::get).hasMessageContaining("cancelled");
  }

  /** Its node forgets it, queues its next request for an hour, and then is down for so long. */
  private ClusterSession lostInAStillQueue(Duration down) {
    ClusterSession session = open();
    node.queues = true;
    node.restart(Duration.ZERO);
    node.cut();
    clock.pass(Duration.ofSeconds(1)); // An idle session tries once by itself.
    whenQueued =
        () -> {
          clock.pass(Duration.ofHours(1));
          node.queues = false;
          node.restart(down);
          node.cut();
        };
    return session;
  }

  @Test
  void timeInAQueueThatStandsStillDoesNotCount() {
    ClusterSession session = lostInAStillQueue(Duration.ofSeconds(200));

    assertThat(session.connected(true, new StopSignal()).id()).isEqualTo("full2");
  }

  @Test
  void timeAfterAQueueCounts() {
    ClusterSession session = lostInAStillQueue(Duration.ofDays(1));

    assertThatThrownBy(() -> session.connected(true, new StopSignal()))
        .hasMessageStartingWith("lost cluster server");
    assertThat(clock.millis()).isBetween(3_901_000L, 3_903_000L);
  }
}
