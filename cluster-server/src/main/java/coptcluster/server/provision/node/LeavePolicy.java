package coptcluster.server.provision.node;

import coptcluster.server.scheduling.TimeLeft;
import java.time.Duration;

/**
 * When an elastic node stops taking work, and when it goes. Policy alone.
 *
 * @param wallTime the whole time of its job
 */
record LeavePolicy(Duration idle, Duration wallTime) {
  /** Enough to stop the solves and hand their results over, with the clocks a little apart. */
  private static final long STOP_AHEAD_MILLIS = 60_000;

  private static final long DRAIN_MILLIS = 300_000;

  /** Enough for a root to restart, however short the idle time is. */
  private static final long LEAST_PATIENCE_MILLIS = 30_000;

  /** What is due, and why. */
  enum Verdict {
    SERVE(""),
    DRAIN_FOR_WALL_TIME("its wall time is near"),
    DRAIN_FOR_ROOT("its root stays away"),
    LEAVE_AT_WALL_TIME("its wall time is nearly over"),
    LEAVE_WITHOUT_ROOT("its root stays away"),
    LEAVE_IDLE("it is idle"),
    /** A failure, so that the root shows it and pauses before it submits the next. */
    LEAVE_UNJOINED("cannot join the root");

    final String reason;

    Verdict(String reason) {
      this.reason = reason;
    }

    boolean isLeaving() {
      return compareTo(LEAVE_AT_WALL_TIME) >= 0;
    }
  }

  /**
   * @param busy whether a token is taken, or a result waits for its client
   * @param idleMillis 0 until the root knows the node, and while history waits to be handed over
   */
  record Situation(
      long millisLeft, boolean busy, long idleMillis, long rootAwayMillis, boolean hasJoined) {}

  Verdict verdict(Situation now) {
    Verdict due = byTheClock(now);
    return due.isLeaving() && !now.hasJoined ? Verdict.LEAVE_UNJOINED : due;
  }

  /** The time that is left for solving, when the job has so long to go. */
  TimeLeft timeLeft(long millisLeft) {
    return new TimeLeft(
        Math.max(0, millisLeft - stopAheadMillis()), wallTime.toMillis() - stopAheadMillis());
  }

  private long stopAheadMillis() {
    return Math.min(STOP_AHEAD_MILLIS, wallTime.toMillis() / 3);
  }

  private Verdict byTheClock(Situation now) {
    long stopAhead = stopAheadMillis();
    long drainAhead = stopAhead + Math.min(DRAIN_MILLIS, wallTime.toMillis() / 6);
    if (now.millisLeft <= (now.busy ? stopAhead : drainAhead)) {
      return Verdict.LEAVE_AT_WALL_TIME;
    } else if (now.millisLeft <= drainAhead) {
      return Verdict.DRAIN_FOR_WALL_TIME;
    } else if (now.rootAwayMillis >= Math.max(LEAST_PATIENCE_MILLIS, idle.toMillis())) {
      // A client's solve needs no root, so it is not thrown away for want of one.
      return now.busy ? Verdict.DRAIN_FOR_ROOT : Verdict.LEAVE_WITHOUT_ROOT;
    }
    return !now.busy && now.idleMillis >= idle.toMillis() ? Verdict.LEAVE_IDLE : Verdict.SERVE;
  }
}
