package coptcluster.server.scheduling;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One person's waiting requests, in lines of like requests, and when the person last had a turn.
 */
final class PersonQueue {
  /** Holding times within a factor of two share a line, so that backfill finds the short ones. */
  private record LineKey(Shape shape, int holdMagnitude) {
    LineKey(Candidate candidate) {
      this(candidate.shape, Long.numberOfLeadingZeros(candidate.request.holdMillis()));
    }
  }

  final NavigableSet<Candidate> all;

  /** The first of each line. */
  final NavigableSet<Candidate> heads;

  Moment lastTurn = Moment.LONG_AGO;

  private final Comparator<Candidate> order;
  private final Map<LineKey, NavigableSet<Candidate>> lines = new HashMap<>();
  private final Map<Integer, Integer> countByPriority = new HashMap<>();
  private @Nullable Candidate turnKeeper;
  private Moment keptSince = Moment.LONG_AGO;

  PersonQueue(Comparator<Candidate> order) {
    this.order = order;
    all = new TreeSet<>(order);
    heads = new TreeSet<>(order);
  }

  void add(Candidate candidate) {
    NavigableSet<Candidate> line =
        lines.computeIfAbsent(new LineKey(candidate), unused -> new TreeSet<>(order));
    if (!line.isEmpty()) {
      heads.remove(line.first());
      candidate.shape = line.first().shape; // So that a pass over the queue can go by identity.
    }
    line.add(candidate);
    heads.add(line.first());
    all.add(candidate);
    countByPriority.merge(candidate.priority, 1, Integer::sum);
  }

  /** Whether it was there. */
  boolean remove(Candidate candidate) {
    if (!all.remove(candidate)) {
      return false;
    }
    countByPriority.merge(candidate.priority, -1, Integer::sum);
    if (candidate.equals(turnKeeper)) {
      turnKeeper = null;
    }
    LineKey key = new LineKey(candidate);
    NavigableSet<Candidate> line = requireNonNull(lines.get(key));
    line.remove(candidate);
    heads.remove(candidate);
    if (line.isEmpty()) {
      lines.remove(key);
    } else {
      heads.add(line.first());
    }
    return true;
  }

  int countAt(int priority) {
    return countByPriority.getOrDefault(priority, 0);
  }

  /** When the request began to wait for its turn. */
  Moment since(Candidate candidate) {
    return candidate.equals(turnKeeper) ? keptSince : candidate.arrival.orLater(lastTurn);
  }

  /**
   * Lets a request with a reservation stay where it is while its person's smaller requests take
   * turns. Otherwise each of those turns would put others ahead of it, who would take what is
   * reserved. Only one request at a time does so, or its person would get several turns in a row.
   */
  void keepTurn(Candidate candidate) {
    if (turnKeeper == null || turnKeeper.reservedOn.isEmpty()) {
      keptSince = since(candidate);
      turnKeeper = candidate;
    }
  }

  @Nullable Candidate turnKeeper() {
    return turnKeeper;
  }
}
