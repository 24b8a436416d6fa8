package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.QueuePolicy;
import java.util.Comparator;

/**
 * The order of the queue. Only that between people changes with time, so nothing is ever resorted.
 */
final class Ranking {
  /**
   * A request's place among other people's requests at one moment.
   *
   * @param level its priority, with what ageing has added
   * @param turnsAhead under fair share, its person's requests before it, for each share
   * @param standing under fair share, its user's recent use
   * @param since when it began to wait for this turn
   */
  record Rank(
      long level, double turnsAhead, double standing, Moment since, PendingRequest pending) {}

  /** Within a level, whoever has waited longest for a turn goes first, unless fair share is on. */
  static final Comparator<Rank> WITHIN_LEVEL =
      Comparator.comparingDouble(Rank::turnsAhead)
          .thenComparingDouble(Rank::standing)
          .thenComparing(Rank::since)
          .thenComparing(rank -> rank.pending.arrival);

  static final Comparator<Rank> BETWEEN_PEOPLE =
      Comparator.<Rank>comparingLong(rank -> -rank.level).thenComparing(WITHIN_LEVEL);

  private final QueuePolicy policy;
  private final Accounts accounts;

  /** Higher priority first, then earlier arrival; with ageing, a priority is a head start. */
  final Comparator<PendingRequest> withinPerson;

  Ranking(QueuePolicy policy, Accounts accounts) {
    this.policy = policy;
    this.accounts = accounts;
    long step = policy.ageingMillis();
    withinPerson =
        Comparator.<PendingRequest>comparingLong(
                pending ->
                    step == 0
                        ? -pending.priority
                        : pending.arrival.millis() - pending.priority * step)
            .thenComparing(pending -> pending.arrival);
  }

  /**
   * To forecast places under fair share, {@code ahead} counts the person's own requests before this
   * one. By use alone, every place in the queue would change whenever two users' standings cross.
   */
  Rank rank(PendingRequest pending, Moment since, int ahead, long now) {
    // Ageing starts anew at each turn, or last night's 500 jobs would outrank everyone.
    long steps = policy.ageingMillis() == 0 ? 0 : (now - since.millis()) / policy.ageingMillis();
    long level = pending.priority + steps;
    if (!policy.fairShare().on()) {
      return new Rank(level, 0, 0, since, pending);
    }
    String user = pending.user();
    return new Rank(
        level,
        (double) ahead / policy.fairShare().shares().of(user),
        accounts.standing(user, now),
        since,
        pending);
  }
}
