package coptcluster.server.scheduling.root;

/** A time at the root. The sequence orders what happens within one millisecond. */
record Moment(long millis, long sequence) implements Comparable<Moment> {
  static final Moment LONG_AGO = new Moment(Long.MIN_VALUE, 0);

  Moment orLater(Moment other) {
    return compareTo(other) >= 0 ? this : other;
  }

  @Override
  public int compareTo(Moment other) {
    return millis == other.millis
        ? Long.compare(sequence, other.sequence)
        : Long.compare(millis, other.millis);
  }
}
