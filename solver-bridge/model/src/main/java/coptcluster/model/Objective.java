package coptcluster.model;

import java.nio.DoubleBuffer;

/** What to optimise: a constant, a cost for each column, and quadratic terms. */
public record Objective(
    boolean maximize, double constant, DoubleBuffer costs, QuadraticTerms quadratic) {
  /** The factor that makes a better objective value a smaller number. */
  public double direction() {
    return maximize ? -1 : 1;
  }

  /** For a problem of which only the feasibility matters. */
  public static Objective none(int columnCount) {
    return new Objective(false, 0, DoubleBuffer.allocate(columnCount), QuadraticTerms.NONE);
  }
}
