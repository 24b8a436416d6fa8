package coptcluster.engine.scip;

import static coptcluster.engine.common.SolverRun.INFINITY;
import static coptcluster.model.check.Scans.countOfSize;

import coptcluster.engine.common.CommonParameter;
import coptcluster.engine.common.SolverRun;
import coptcluster.model.Columns;
import coptcluster.model.ErrorCode;
import coptcluster.model.Extensions;
import coptcluster.model.OneSidedRows;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.stream.Stream;

/** Finds what SCIP cannot take, or would change without a word. */
final class ScipLimits {
  /** A search on the side gives up after this many nodes: with free integers it may never end. */
  static final long SIDE_NODES = 10_000;

  private static final double USUAL_ZERO = 1e-9;
  private static final double LEAST_ZERO = 1e-12;

  private ScipLimits() {}

  static Refusal unsupported(String feature) {
    return new Refusal(
        ErrorCode.UNSUPPORTED, "SCIP does not support " + feature + "; use a COPT engine");
  }

  /** Refuses or warns of the numbers that SCIP cannot take, and applies MatrixTol. */
  static Problem admit(Problem problem, SolverRun run) {
    if (countCoefficients(problem, INFINITY, Double.MAX_VALUE) > 0
        || Math.abs(problem.objective().constant()) >= INFINITY) {
      throw unsupported("costs or coefficients of 1e20 or more");
    }
    int bounds =
        countHuge(problem.columns().lower(), -1)
            + countHuge(problem.columns().upper(), 1)
            + countHuge(problem.rows().lower(), -1)
            + countHuge(problem.rows().upper(), 1)
            + countHuge(problem.extensions().quadraticRows().rows())
            + countHuge(problem.extensions().indicators().rows());
    if (bounds > 0) {
      run.warn("SCIP takes bounds of 1e20 or more for infinite; the model has " + bounds);
    }
    double zero = Math.max(LEAST_ZERO, CommonParameter.MATRIX_TOLERANCE.in(run.parameters()));
    int inMatrix = countOfSize(problem.matrix().values(), Double.MIN_VALUE, zero);
    int dropped =
        countCoefficients(problem, Double.MIN_VALUE, LEAST_ZERO)
            + countOfSize(problem.matrix().values(), Math.nextUp(LEAST_ZERO), zero);
    if (dropped > 0) {
      run.warn(
          "SCIP takes coefficients of " + zero + " or less for zero; the model has " + dropped);
    }
    return inMatrix == 0 ? problem : withZeros(problem, zero);
  }

  /**
   * The size up to which SCIP is to take numbers for zero. It also compares numbers by it, so it
   * stays as SCIP was tuned unless the problem has smaller ones.
   */
  static double zero(Problem problem) {
    return countCoefficients(problem, LEAST_ZERO, USUAL_ZERO) == 0 ? USUAL_ZERO : LEAST_ZERO;
  }

  /** Whether the bounds of some column or row leave it no value. */
  static boolean hasCrossedBounds(Problem problem, double tolerance) {
    Columns columns = problem.columns();
    for (int column = 0; column < columns.count(); column++) {
      if (areCrossed(Problems.lower(columns, column), Problems.upper(columns, column), tolerance)) {
        return true;
      }
    }
    Rows rows = problem.rows();
    for (int row = 0; row < rows.count(); row++) {
      if (areCrossed(rows.lower().get(row), rows.upper().get(row), tolerance)) {
        return true;
      }
    }
    return false;
  }

  private static boolean areCrossed(double lower, double upper, double tolerance) {
    return lower > upper + tolerance || lower >= INFINITY || upper <= -INFINITY;
  }

  private static int countCoefficients(Problem problem, double least, double most) {
    Extensions more = problem.extensions();
    return Stream.of(
            problem.matrix().values(),
            problem.objective().costs(),
            problem.objective().quadratic().values(),
            more.quadraticRows().rows().linear().values(),
            more.quadraticRows().terms().values(),
            more.indicators().rows().linear().values())
        .mapToInt(values -> countOfSize(values, least, most))
        .sum();
  }

  private static int countHuge(DoubleBuffer bounds, int side) {
    int count = 0;
    for (int i = 0; i < bounds.limit(); i++) {
      count += isHuge(bounds.get(i), side) ? 1 : 0;
    }
    return count;
  }

  private static int countHuge(OneSidedRows rows) {
    int count = 0;
    for (int row = 0; row < rows.count(); row++) {
      count += isHuge(rows.lower(row), -1) ? 1 : 0;
      count += isHuge(rows.upper(row), 1) ? 1 : 0;
    }
    return count;
  }

  /** {@code side} is -1 for a lower bound and 1 for an upper one. */
  private static boolean isHuge(double bound, int side) {
    boolean huge = Math.abs(bound) >= INFINITY && Math.abs(bound) < Problem.INFINITE_BOUND;
    if (huge && side * bound < 0) {
      throw unsupported("bounds that ask for a value of size 1e20 or more");
    }
    return huge;
  }

  private static Problem withZeros(Problem problem, double zero) {
    SparseVectors matrix = problem.matrix();
    double[] values = new double[matrix.entryCount()];
    matrix.values().get(0, values);
    Arrays.setAll(values, entry -> Math.abs(values[entry]) <= zero ? 0 : values[entry]);
    return new Problem(
        problem.objective(),
        problem.columns(),
        problem.rows(),
        new SparseVectors(matrix.starts(), matrix.indices(), DoubleBuffer.wrap(values)),
        problem.extensions());
  }
}
