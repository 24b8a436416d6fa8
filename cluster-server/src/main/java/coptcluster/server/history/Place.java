package coptcluster.server.history;

import java.util.Comparator;

/**
 * Where a row stands in the history. Later rows have greater places.
 *
 * @param number orders the rows of one node that ended in the same millisecond
 */
record Place(long endedMillis, long number) implements Comparable<Place> {
  static final Place END = new Place(Long.MAX_VALUE, Long.MAX_VALUE);

  private static final Comparator<Place> ORDER =
      Comparator.comparingLong(Place::endedMillis).thenComparingLong(Place::number);

  @Override
  public int compareTo(Place other) {
    return ORDER.compare(this, other);
  }
}
