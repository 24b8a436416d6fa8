package coptcluster.server.provision.node;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.server.provision.LaunchSettings;
import coptcluster.server.provision.RootQueries;
import coptcluster.server.provision.node.LeavePolicy.Verdict;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.node.Scheduler;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An elastic node's life: it checks in with its root, drains and leaves. */
final class NodeLifetime implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeLifetime.class);

  private final LaunchSettings launch;
  private final ElasticNode.Parts daemon;
  private final KeyExchange key;
  private final HistoryOutbox outbox;
  private final CompletableFuture<Integer> departure;
  private final Routine checkIns;
  private final Routine reviews;
  private volatile LeavePolicy policy;
  private volatile long endMillis;
  private volatile long rootHeardMillis = now();
  private volatile boolean hasJoined;
  private volatile boolean closing;

  @GuardedBy("this")
  private boolean toldTime;

  // The scheduler's thread owns these.
  private Verdict verdict = Verdict.SERVE;
  private long activeMillis = now();
  private long lastTicket;

  NodeLifetime(
      LaunchSettings launch,
      ElasticNode.Parts daemon,
      KeyExchange key,
      HistoryOutbox outbox,
      CompletableFuture<Integer> departure) {
    this.launch = launch;
    this.daemon = daemon;
    this.key = key;
    this.outbox = outbox;
    this.departure = departure;
    policy = new LeavePolicy(launch.idle(), launch.wallTime());
    endMillis =
        now() + launch.wallTime().toMillis() - ManagementFactory.getRuntimeMXBean().getUptime();
    // Apart, since a silent root holds a check-in up, and must not hold up the wall time.
    checkIns = Routine.start("check-in", Duration.ZERO, Duration.ofSeconds(1), this::callRoot);
    reviews =
        Routine.start(
            "lifetime",
            Duration.ZERO,
            Duration.ofMillis(250),
            () -> daemon.desk().execute(this::review));
  }

  private void callRoot() {
    if (checkIn()
        && !key.isDone()
        && daemon.tree().queries().askParent(RootQueries.EXCHANGE_KEY, key.offer()).isPresent()) {
      key.taken();
      LOG.info("[NODE] the key in its batch script is void from now on");
    }
  }

  /** Hands over all history that waits. False if the root fails to answer. */
  private synchronized boolean checkIn() {
    outbox.readMeter();
    do {
      Optional<RootQueries.CheckedIn> answer =
          daemon.tree().queries().askParent(RootQueries.CHECK_IN, outbox.offer());
      if (answer.isEmpty()) {
        return false;
      }
      outbox.taken();
      rootHeardMillis = now();
      hasJoined = true;
      answer.map(RootQueries.CheckedIn::millisLeft).ifPresent(this::setTimeLeft);
    } while (!outbox.isEmpty());
    return true;
  }

  /** A site may grant less than was asked for, and an administrator may change it later. */
  private synchronized void setTimeLeft(long millis) {
    if (!toldTime) {
      toldTime = true;
      policy = new LeavePolicy(launch.idle(), Duration.ofMillis(Math.max(0, millis)));
      LOG.info("[NODE] its allocation has {} s left", millis / 1000);
    }
    endMillis = now() + millis;
  }

  /** On the scheduler's thread, so that no token is granted between the look and the pause. */
  private void review(Scheduler scheduler) {
    if (closing || verdict.isLeaving()) {
      return;
    }
    NodeStatus status = scheduler.status();
    boolean busy = status.used().tokens() > 0 || daemon.hasAwaitedResult().getAsBoolean();
    // A short session may come and go between two looks, but its ticket is counted.
    long ticket = status.holdings().debts().lastNumber();
    long now = now();
    if (busy || ticket != lastTicket || !hasJoined) {
      lastTicket = ticket;
      activeMillis = now;
    }
    scheduler.setTimeLeft(policy.timeLeft(endMillis - now));
    Verdict due =
        policy.verdict(
            new LeavePolicy.Situation(
                endMillis - now,
                busy,
                outbox.isEmpty() ? now - activeMillis : 0,
                now - rootHeardMillis,
                hasJoined));
    if (due != verdict) {
      verdict = due;
      scheduler.pause(Pause.DRAINING, due != Verdict.SERVE);
      announce(due);
    }
  }

  private void announce(Verdict due) {
    if (due == Verdict.LEAVE_UNJOINED) {
      LOG.error("[NODE] {} at {}: {}", due.reason, launch.root(), daemon.tree().parentFault());
      departure.complete(ErrorCode.UNREACHABLE.exitCode());
    } else if (due.isLeaving()) {
      LOG.info("[NODE] this node leaves, as {}", due.reason);
      departure.complete(0);
    } else {
      LOG.info(
          "[NODE] this node {}",
          due == Verdict.SERVE ? "serves again" : "drains, as " + due.reason);
    }
  }

  /** Stops the solves while the link is still up, so that their history reaches the root too. */
  @Override
  public void close() {
    closing = true;
    reviews.close();
    checkIns.close();
    // Before any client moves on, so that none is sent back here.
    daemon.desk().execute(scheduler -> scheduler.pause(Pause.DRAINING, true));
    daemon.closeSessions().run();
    outbox.readMeter();
    if (!outbox.isEmpty()) {
      checkIn();
    }
  }

  private static long now() {
    return NANOSECONDS.toMillis(System.nanoTime());
  }
}
