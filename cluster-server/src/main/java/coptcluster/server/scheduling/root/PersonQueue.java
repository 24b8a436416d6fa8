package coptcluster.server.scheduling.root;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One person's waiting requests, in lines of like requests, and when the person last had a turn.
 */
final class PersonQueue {
  /** Hold times within a factor of two share a line, so that backfill finds the short ones. */
  private record LineKey(RequestShape shape, int holdMagnitude) {
    LineKey(PendingRequest pending) {
      this(pending.shape, Long.numberOfLeadingZeros(pending.request.holdMillis()));
    }
  }

  final NavigableSet<PendingRequest> all;

  /** The first of each line. */
  final NavigableSet<PendingRequest> heads;

  Moment lastTurn = Moment.LONG_AGO;

  private final Comparator<PendingRequest> order;
  private final Map<LineKey, NavigableSet<PendingRequest>> lines = new HashMap<>();
  private final Map<Integer, Integer> countByPriority = new HashMap<>();
  private @Nullable PendingRequest turnKeeper;
  private Moment keptSince = Moment.LONG_AGO;

  PersonQueue(Comparator<PendingRequest> order) {
    this.order = order;
    all = new TreeSet<>(order);
    heads = new TreeSet<>(order);
  }

  void add(PendingRequest pending) {
    NavigableSet<PendingRequest> line =
        lines.computeIfAbsent(new LineKey(pending), unused -> new TreeSet<>(order));
    if (!line.isEmpty()) {
      heads.remove(line.first());
      pending.shape = line.first().shape; // So that a pass over the queue can go by identity.
    }
    line.add(pending);
    heads.add(line.first());
    all.add(pending);
    countByPriority.merge(pending.priority, 1, Integer::sum);
  }

  /** Whether it was there. */
  boolean remove(PendingRequest pending) {
    if (!all.remove(pending)) {
      return false;
    }
    countByPriority.merge(pending.priority, -1, Integer::sum);
    if (pending.equals(turnKeeper)) {
      turnKeeper = null;
    }
    LineKey key = new LineKey(pending);
    NavigableSet<PendingRequest> line = requireNonNull(lines.get(key));
    line.remove(pending);
    heads.remove(pending);
    if (line.isEmpty()) {
      lines.remove(key);
    } else {
      heads.add(line.first());
    }
    return true;
  }

  /** The next in the same line. */
  Optional<PendingRequest> behind(PendingRequest pending) {
    return Optional.ofNullable(requireNonNull(lines.get(new LineKey(pending))).higher(pending));
  }

  int countAt(int priority) {
    return countByPriority.getOrDefault(priority, 0);
  }

  /** When the request began to wait for its turn. */
  Moment since(PendingRequest pending) {
    return pending.equals(turnKeeper) ? keptSince : pending.arrival.orLater(lastTurn);
  }

  /**
   * Lets a request with an earmark stay where it is while its person's smaller requests take turns.
   * Otherwise each of those turns would put others ahead of it, who would take what is earmarked.
   * Only one request at a time does so, or its person would get several turns in a row.
   */
  void keepTurn(PendingRequest pending) {
    if (turnKeeper == null || turnKeeper.earmarkedOn.isEmpty()) {
      keptSince = since(pending);
      turnKeeper = pending;
    }
  }

  @Nullable PendingRequest turnKeeper() {
    return turnKeeper;
  }
}
