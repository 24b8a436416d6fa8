package coptcluster.server.scheduling;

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
  record Rank(long level, double turnsAhead, double standing, Moment since, Candidate candidate) {}

  /** Within a level, whoever has waited longest for a turn goes first, unless fair share is on. */
  static final Comparator<Rank> WITHIN_LEVEL =
      Comparator.comparingDouble(Rank::turnsAhead)
          .thenComparingDouble(Rank::standing)
          .thenComparing(Rank::since)
          .thenComparing(rank -> rank.candidate.arrival);

  static final Comparator<Rank> BETWEEN_PEOPLE =
      Comparator.<Rank>comparingLong(rank -> -rank.level).thenComparing(WITHIN_LEVEL);

  private final QueuePolicy policy;
  private final Accounts accounts;

  /** Higher priority first, then earlier arrival; with ageing, a priority is a head start. */
  final Comparator<Candidate> withinPerson;

  Ranking(QueuePolicy policy, Accounts accounts) {
    this.policy = policy;
    this.accounts = accounts;
    long step = policy.ageingMillis();
    withinPerson =
        Comparator.<Candidate>comparingLong(
                candidate ->
                    step == 0
                        ? -candidate.priority
                        : candidate.arrival.millis() - candidate.priority * step)
            .thenComparing(candidate -> candidate.arrival);
  }

  /**
   * To forecast places under fair share, {@code ahead} counts the person's own requests before this
   * one. By use alone, every place in the queue would change whenever two users' standings cross.
   */
  Rank rank(Candidate candidate, Moment since, int ahead, long now) {
    // Ageing starts anew at each turn, or last night's 500 jobs would outrank everyone.
    long steps = policy.ageingMillis() == 0 ? 0 : (now - since.millis()) / policy.ageingMillis();
    long level = candidate.priority + steps;
    if (!policy.fairShare().on()) {
      return new Rank(level, 0, 0, since, candidate);
    }
    String user = candidate.user();
    return new Rank(
        level,
        (double) ahead / policy.fairShare().shares().of(user),
        accounts.standing(user, now),
        since,
        candidate);
  }
}
