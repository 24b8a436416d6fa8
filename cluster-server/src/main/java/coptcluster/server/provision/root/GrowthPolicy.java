package coptcluster.server.provision.root;

import java.time.Duration;

/** How many jobs to submit or to take back. Policy alone: times are passed in, in milliseconds. */
final class GrowthPolicy {
  static final long FIRST_PAUSE_MILLIS = 10_000;
  static final long LONGEST_PAUSE_MILLIS = 600_000;

  /** So that a mistake shows before it has been made a thousand times. */
  static final int MAX_SUBMISSIONS_AT_ONCE = 20;

  private static final long NEVER = Long.MAX_VALUE;

  /**
   * @param wanted how many more nodes the waiting requests would fill
   * @param coming jobs that wait or run, and whose nodes have not joined yet
   * @param live all jobs that are not known to have ended
   */
  record Counts(int wanted, int coming, int live) {}

  private final int maxNodes;
  private final long idleMillis;
  private int failures;
  private long pausedUntilMillis = Long.MIN_VALUE;
  private long surplusSinceMillis = NEVER;

  GrowthPolicy(int maxNodes, Duration idle) {
    this.maxNodes = maxNodes;
    this.idleMillis = idle.toMillis();
  }

  int toSubmit(Counts counts, long now) {
    // After a failure, one job at a time tries whether the cause has gone.
    int most = failures > 0 ? 1 - counts.coming : MAX_SUBMISSIONS_AT_ONCE;
    int lacking = Math.min(counts.wanted - counts.coming, maxNodes - counts.live);
    return pauseMillis(now) > 0 ? 0 : Math.max(0, Math.min(most, lacking));
  }

  /** A place in the batch queue is kept as long as an idle node is, in case work comes back. */
  int toWithdraw(Counts counts, long now) {
    int surplus = Math.max(counts.coming - counts.wanted, counts.live - maxNodes);
    surplusSinceMillis = surplus > 0 ? Math.min(surplusSinceMillis, now) : NEVER;
    return surplus > 0 && now - surplusSinceMillis >= idleMillis ? surplus : 0;
  }

  /** Those that fail during a pause were submitted before it, and do not lengthen it. */
  void failed(long now) {
    if (pauseMillis(now) == 0) {
      pausedUntilMillis =
          now + Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(failures, 16));
      failures++;
    }
  }

  /**
   * A pause runs its course all the same, or nodes that join and then fail would never cause one.
   */
  void joined() {
    failures = 0;
  }

  long pauseMillis(long now) {
    return now < pausedUntilMillis ? pausedUntilMillis - now : 0;
  }
}
