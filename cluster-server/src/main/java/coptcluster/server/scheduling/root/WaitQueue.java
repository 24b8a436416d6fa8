package coptcluster.server.scheduling.root;

import static java.util.Objects.requireNonNull;

import coptcluster.protocol.Protocol;
import coptcluster.server.scheduling.Person;
import coptcluster.server.scheduling.root.Ranking.Rank;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's one queue, in which people take turns. It is kept in lines of one person's like
 * requests, so that finding the next depends on the number of people and kinds of request, and not
 * on the length of the queue.
 */
final class WaitQueue {
  private final Ranking ranking;
  private final int maxQueue;
  private final Map<Person, PersonQueue> people = new LinkedHashMap<>();
  private final int[] countByPriority = new int[Protocol.MAX_PRIORITY + 1];
  private int size;
  private int excess;
  private @Nullable Person lastServed;
  private Moment lastTurn = Moment.LONG_AGO;

  WaitQueue(Ranking ranking, int maxQueue) {
    this.ranking = ranking;
    this.maxQueue = maxQueue;
  }

  void add(PendingRequest pending) {
    PersonQueue own =
        people.computeIfAbsent(pending.person, unused -> new PersonQueue(ranking.withinPerson));
    if (pending.person.equals(lastServed)) {
      own.lastTurn = lastTurn; // Their queue may have been empty, and so forgotten, since then.
    }
    own.add(pending);
    countByPriority[pending.priority]++;
    size++;
    excess += own.all.size() > maxQueue ? 1 : 0;
  }

  /** Whether it was there. */
  boolean remove(PendingRequest pending) {
    PersonQueue own = people.get(pending.person);
    if (own == null || !own.remove(pending)) {
      return false;
    }
    countByPriority[pending.priority]--;
    size--;
    excess -= own.all.size() >= maxQueue ? 1 : 0;
    if (own.all.isEmpty()) {
      people.remove(pending.person);
    }
    return true;
  }

  /** Takes out a request that is offered a token, which sends its person to the back. */
  void serve(PendingRequest pending, Moment now) {
    // A session in an allocation takes nothing that others wait for.
    if (!pending.request.requirements().isInAllocation()) {
      lastServed = pending.person;
      lastTurn = now;
      queueOf(pending).lastTurn = now;
    }
    remove(pending);
  }

  /** See {@link PersonQueue#keepTurn}. It may be called during a walk. */
  void keepTurn(PendingRequest pending) {
    queueOf(pending).keepTurn(pending);
  }

  /** The next like request of the same person. */
  Optional<PendingRequest> behind(PendingRequest pending) {
    return queueOf(pending).behind(pending);
  }

  private PersonQueue queueOf(PendingRequest pending) {
    return requireNonNull(people.get(pending.person));
  }

  /** The first of each line, in the order of the queue. */
  Iterable<PendingRequest> heads(long now) {
    return () -> walk(QueueWalk.Scope.HEADS, now);
  }

  Iterable<PendingRequest> inOrder(long now) {
    return () -> walk(QueueWalk.Scope.ALL, now);
  }

  private QueueWalk walk(QueueWalk.Scope scope, long now) {
    return new QueueWalk(people.values(), scope, ranking, this::hadLastTurn, now);
  }

  /** A request that has kept an earlier turn has not had this one. */
  private boolean hadLastTurn(Rank rank) {
    return rank.pending().person.equals(lastServed) && rank.since().compareTo(lastTurn) >= 0;
  }

  int size() {
    return size;
  }

  /**
   * The size with at most {@code MaxQueue} for each person. Someone can have more when the parts of
   * a split tree join, and that must not cost the others their room.
   */
  int sizeWithinLimits() {
    return size - excess;
  }

  int sizeOf(Person person) {
    PersonQueue own = people.get(person);
    return own == null ? 0 : own.all.size();
  }

  /**
   * The place of a request that has just come, without a walk down the queue. It is exact while all
   * have one priority and simply take turns, and otherwise a close guess.
   */
  int firstPlace(PendingRequest newcomer, long now) {
    int priority = newcomer.priority;
    PersonQueue own = queueOf(newcomer);
    PersonQueue next = queueOf(walk(QueueWalk.Scope.HEADS, now).next());
    Rank ownRank = firstRank(own, now);
    int turns = own.countAt(priority);
    int place = Arrays.stream(countByPriority, priority + 1, countByPriority.length).sum();
    for (PersonQueue person : people.values()) {
      boolean notLater =
          person.equals(own)
              || person.equals(next)
              || (!own.equals(next)
                  && Ranking.WITHIN_LEVEL.compare(firstRank(person, now), ownRank) < 0);
      place += Math.min(person.countAt(priority), notLater ? turns : turns - 1);
    }
    return place;
  }

  private Rank firstRank(PersonQueue person, long now) {
    PendingRequest first = person.all.first();
    return ranking.rank(first, person.since(first), 0, now);
  }
}
