package coptcluster.server.session;

/**
 * A session's offer of its token to someone who waits. The least in the order is taken first.
 *
 * @param unusedMillis how long its client has been idle or away
 */
record Yield(Cost cost, long unusedMillis) implements Comparable<Yield> {
  /**
   * A solve takes a while to stop, and the root asks again meanwhile. Its offer stands until the
   * token is free, so that the waiter is not turned away, and no second solve is stopped.
   */
  static final Yield UNDER_WAY = new Yield(Cost.STOPPING_SOLVE, 0);

  /** What it ends, from the least to the most. */
  enum Cost {
    IDLE_SESSION,
    STOPPING_SOLVE,
    SOLVE
  }

  @Override
  public int compareTo(Yield other) {
    return cost != other.cost
        ? cost.compareTo(other.cost)
        : Long.compare(other.unusedMillis, unusedMillis);
  }
}
