package coptcluster.server.scheduling;

/**
 * The scheduler's fixed settings. In a tree, the root's balance, weights and policy are the ones
 * used.
 */
public record SchedulerSettings(
    Balance balance, Measures weights, long reportMillis, int maxQueue, QueuePolicy policy) {
  public static final SchedulerSettings DEFAULTS =
      new SchedulerSettings(
          Balance.FEEDBACK, Measures.DEFAULT_WEIGHTS, 2_000, 100_000, QueuePolicy.DEFAULTS);

  /** The longest chain of nodes, the root included. */
  public static final int MAX_DEPTH = 32;

  /** An unused ticket gives its token back after this long. */
  public static final long TICKET_MILLIS = 10_000;

  /** A message that has no answer after this long is taken for lost. */
  public static final long RESEND_MILLIS = 2_000;

  public SchedulerSettings withPolicy(QueuePolicy changed) {
    return new SchedulerSettings(balance, weights, reportMillis, maxQueue, changed);
  }
}
