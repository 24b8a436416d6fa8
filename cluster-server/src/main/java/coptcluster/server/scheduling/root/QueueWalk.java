package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.root.Ranking.Rank;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One walk down the queue, which merges people's own queues as it goes. */
final class QueueWalk implements Iterator<PendingRequest> {
  /** What is walked. */
  enum Scope {
    /** The first request of each line, in the order in which they may claim the next token. */
    HEADS,
    /** Every request, in the order in which they would start if each fitted in its turn. */
    ALL
  }

  /**
   * @param skipped the request that keeps its turn, which has a cursor of its own
   */
  private record Cursor(
      Rank rank, int ahead, Iterator<PendingRequest> rest, @Nullable PendingRequest skipped) {}

  private final Ranking ranking;
  private final Scope scope;
  private final Predicate<Rank> hadLastTurn;
  private final long now;
  private final PriorityQueue<Cursor> cursors =
      new PriorityQueue<>(Comparator.comparing(Cursor::rank, Ranking.BETWEEN_PEOPLE));
  private int walked;

  QueueWalk(
      Collection<PersonQueue> people,
      Scope scope,
      Ranking ranking,
      Predicate<Rank> hadLastTurn,
      long now) {
    this.ranking = ranking;
    this.scope = scope;
    this.hadLastTurn = hadLastTurn;
    this.now = now;
    for (PersonQueue person : people) {
      PendingRequest keeper = person.turnKeeper();
      if (keeper != null) {
        Rank rank = ranking.rank(keeper, person.since(keeper), 0, now);
        cursors.add(new Cursor(rank, 0, Collections.emptyIterator(), null));
      }
      advance(
          (scope == Scope.ALL ? person.all : person.heads).iterator(), keeper, person.lastTurn, 0);
    }
  }

  private void advance(
      Iterator<PendingRequest> rest, @Nullable PendingRequest skipped, Moment lastTurn, int ahead) {
    while (rest.hasNext()) {
      PendingRequest next = rest.next();
      if (!next.equals(skipped)) {
        Rank rank = ranking.rank(next, next.arrival.orLater(lastTurn), ahead, now);
        cursors.add(new Cursor(rank, ahead, rest, skipped));
        return;
      }
    }
  }

  @Override
  public boolean hasNext() {
    return !cursors.isEmpty();
  }

  @Override
  public PendingRequest next() {
    Cursor first = scope == Scope.HEADS || walked == 0 ? removeNextInTurn() : cursors.remove();
    walked++;
    if (scope == Scope.ALL) {
      Moment forecastTurn = new Moment(now, Long.MAX_VALUE / 2 + walked);
      advance(first.rest, first.skipped, forecastTurn, first.ahead + 1);
    } else {
      advance(first.rest, first.skipped, first.rank.since(), 0);
    }
    return first.rank.pending();
  }

  /** Nobody has two turns in a row while an equal waits, however lately that one has come. */
  private Cursor removeNextInTurn() {
    Cursor first = cursors.remove();
    Cursor second = cursors.peek();
    if (second == null
        || !hadLastTurn.test(first.rank)
        || second.rank.level() != first.rank.level()
        || second.rank.standing() != first.rank.standing()
        || second.rank.pending().person.equals(first.rank.pending().person)) {
      return first;
    }
    cursors.remove();
    cursors.add(first);
    return second;
  }
}
