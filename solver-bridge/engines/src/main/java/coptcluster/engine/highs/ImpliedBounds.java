package coptcluster.engine.highs;

import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Problem;
import coptcluster.model.SparseVectors;
import coptcluster.model.check.RayCheck;
import java.nio.DoubleBuffer;

/** Works out the bounds that the rows put on the columns, as a solver's presolve does. */
final class ImpliedBounds {
  private static final int ROUNDS = 3;

  private final Problem problem;
  private final DoubleBuffer lower;
  private final DoubleBuffer upper;

  private ImpliedBounds(Problem problem) {
    this.problem = problem;
    lower = Buffers.copy(problem.columns().lower());
    upper = Buffers.copy(problem.columns().upper());
  }

  /** The bounds are only good for their size: they are not rounded, and no tolerance is kept. */
  static Columns of(Problem problem) {
    ImpliedBounds bounds = new ImpliedBounds(problem);
    for (int round = 0; round < ROUNDS; round++) {
      bounds.tighten(1, problem.rows().upper());
      bounds.tighten(-1, problem.rows().lower());
    }
    return new Columns(bounds.lower, bounds.upper, problem.columns().types());
  }

  /** Uses {@code sign * row <= sign * side} for each row. */
  private void tighten(int sign, DoubleBuffer sides) {
    SparseVectors matrix = problem.matrix();
    // The least that each row can come to: the sum of its finite terms, and a count of the rest.
    double[] sums = new double[sides.limit()];
    int[] unbounded = new int[sides.limit()];
    for (int column = 0; column < matrix.count(); column++) {
      for (int entry = matrix.start(column); entry < matrix.end(column); entry++) {
        int row = matrix.indices().get(entry);
        double term = leastTerm(sign * matrix.values().get(entry), column);
        sums[row] += Double.isFinite(term) ? term : 0;
        unbounded[row] += Double.isFinite(term) ? 0 : 1;
      }
    }
    for (int column = 0; column < matrix.count(); column++) {
      double newLower = lower.get(column);
      double newUpper = upper.get(column);
      for (int entry = matrix.start(column); entry < matrix.end(column); entry++) {
        int row = matrix.indices().get(entry);
        double value = sign * matrix.values().get(entry);
        double own = leastTerm(value, column);
        boolean finite = Double.isFinite(own);
        if (value != 0
            && !RayCheck.isAbsent(sides.get(row))
            && unbounded[row] == (finite ? 0 : 1)) {
          double limit = (sign * sides.get(row) - sums[row] + (finite ? own : 0)) / value;
          newUpper = value > 0 ? Math.min(newUpper, limit) : newUpper;
          newLower = value < 0 ? Math.max(newLower, limit) : newLower;
        }
      }
      lower.put(column, newLower);
      upper.put(column, newUpper);
    }
  }

  private double leastTerm(double value, int column) {
    double bound = (value > 0 ? lower : upper).get(column);
    return value == 0 ? 0 : RayCheck.isAbsent(bound) ? Double.NEGATIVE_INFINITY : value * bound;
  }
}
