package coptcluster.engine;

/**
 * A solver will not finish a problem that it takes in principle, because it is known to crash or
 * hang on such numbers. Another solver stands in for it. The message says what it cannot take.
 */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Declined(String what) {
    super(what);
  }
}
