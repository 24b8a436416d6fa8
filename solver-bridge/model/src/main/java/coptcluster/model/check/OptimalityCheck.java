package coptcluster.model.check;

import coptcluster.model.Columns;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import coptcluster.model.check.Evaluation.Sum;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Holds a feasible point and its row duals to the conditions for an optimum. The reduced costs are
 * worked out here. Each dual and reduced cost must then be zero or press on a bound, and the gap is
 * what would be gained by moving onto those bounds. For a convex objective that is a proof.
 */
public final class OptimalityCheck {
  /** How well the duals fit the point. */
  public enum Fit {
    /** Within the tolerances. */
    CLOSE,
    /** As an inexact method or bad scaling leaves them: no proof, but no sign of a fault. */
    ROUGH,
    WRONG
  }

  /**
   * How far off the conditions may be.
   *
   * @param slope the size up to which a reduced cost counts as zero
   * @param rounding what is added to that, as a part of the largest term in the reduced cost
   * @param gap a part of the objective
   * @param countsSmall whether a smaller reduced cost still counts, as far as a bound lets it
   */
  private record Leeway(double slope, double rounding, double gap, boolean countsSmall) {}

  /** The error to expect of a simplex method's reduced cost, as a part of its largest term. */
  private static final double NOISE = 1e-9;

  private static final double ROUGH_PART = 1e-2;

  private final Problem problem;
  private final DoubleBuffer values;
  private final DoubleBuffer duals;
  private final double direction;
  private final double[] reducedCosts;
  private final double[] scales;
  private final double[] largestInRow;
  private final double largestCost;

  /** The problem must be continuous, and the arrays of its size. */
  public OptimalityCheck(Problem problem, DoubleBuffer values, DoubleBuffer duals) {
    this.problem = problem;
    this.values = values;
    this.duals = duals;
    direction = problem.objective().direction();
    scales = new double[values.limit()];
    reducedCosts = Evaluation.gradient(problem.objective(), values, scales);
    largestCost = Arrays.stream(scales).max().orElse(0);
    largestInRow = new double[duals.limit()];
    SparseVectors matrix = problem.matrix();
    for (int column = 0; column < matrix.count(); column++) {
      for (int entry = matrix.start(column); entry < matrix.end(column); entry++) {
        int row = matrix.indices().get(entry);
        double value = matrix.values().get(entry);
        double term = value * duals.get(row);
        reducedCosts[column] -= term;
        scales[column] = Math.max(scales[column], Math.abs(term));
        largestInRow[row] = Math.max(largestInRow[row], Math.abs(value));
      }
    }
  }

  /**
   * For a problem whose constraints are all linear.
   *
   * @param reported the solver's own reduced costs, which users read; may be empty
   */
  public Fit fit(DoubleBuffer reported, Parameters parameters) {
    double tolerance = SolutionCheck.tolerance(parameters, "DualTol");
    // A solver's tolerance is absolute, so where all costs are tiny it takes any vertex for
    // optimal.
    double slope = largestCost > 0 && isLinear() ? tolerance * Math.min(1, largestCost) : tolerance;
    Leeway close = new Leeway(slope, 1e-7, 1e-6, isLinear());
    if (holds(close, reported)) {
      return Fit.CLOSE;
    }
    Leeway rough = new Leeway(tolerance + ROUGH_PART * largestCost, ROUGH_PART, ROUGH_PART, false);
    return holds(rough, reported) ? Fit.ROUGH : Fit.WRONG;
  }

  /** Whether the duals show that no column outside {@code held} can gain without end. */
  public boolean rulesOutRays(BitSet held, Parameters parameters) {
    Leeway leeway = new Leeway(SolutionCheck.tolerance(parameters, "DualTol"), 1e-5, 0, false);
    return Double.isFinite(rowGap(leeway) + columnGap(leeway, held));
  }

  /** With a square, a small slope is used up in a short step. */
  private boolean isLinear() {
    return problem.objective().quadratic().count() == 0;
  }

  private boolean holds(Leeway leeway, DoubleBuffer reported) {
    for (int column = 0; column < Math.min(reported.limit(), scales.length); column++) {
      if (!isZero(reported.get(column) - reducedCosts[column], column, leeway)) {
        return false;
      }
    }
    Sum objective = Evaluation.objectiveSum(problem.objective(), values);
    // A large constant must not hide a gap, and neither may one that cancels the rest.
    double size =
        Math.min(
            Math.abs(objective.value), Math.abs(objective.value - problem.objective().constant()));
    return rowGap(leeway) + columnGap(leeway, new BitSet())
        <= leeway.gap * (10 + size) + SolutionCheck.ROUNDING * objective.scale;
  }

  private boolean isZero(double slope, int column, Leeway leeway) {
    return Math.abs(slope) <= leeway.slope + leeway.rounding * scales[column];
  }

  private double columnGap(Leeway leeway, BitSet leftOut) {
    Columns columns = problem.columns();
    double gap = 0;
    for (int i = 0; i < columns.count(); i++) {
      double slope = reducedCosts[i];
      if (!leftOut.get(i) && !(Math.abs(slope) <= NOISE * scales[i])) {
        double gain = gain(slope, values.get(i), columns.lower().get(i), columns.upper().get(i));
        gap += isZero(slope, i, leeway) ? ofSmallSlope(gain, slope, leeway) : gain;
      }
    }
    return gap;
  }

  private double rowGap(Leeway leeway) {
    Rows rows = problem.rows();
    double[] activities = Evaluation.rowActivities(problem, values);
    double gap = 0;
    for (int i = 0; i < rows.count(); i++) {
      // A dual counts as zero only if its share of each reduced cost does.
      double share = Math.abs(duals.get(i)) * largestInRow[i];
      if (duals.get(i) != 0) {
        double gain = gain(duals.get(i), activities[i], rows.lower().get(i), rows.upper().get(i));
        gap += share <= leeway.slope ? ofSmallSlope(gain, share, leeway) : gain;
      }
    }
    return gap;
  }

  /** A slope within the tolerance is forgiven a missing bound, but not a long way to one. */
  private double ofSmallSlope(double gain, double slope, Leeway leeway) {
    boolean counts =
        leeway.countsSmall
            && Math.abs(slope) > NOISE * largestCost
            && !RayCheck.isAbsent(gain / slope);
    return counts && largestCost > 0 ? gain : 0;
  }

  /** Infinite where no bound stops the move, and NaN for a slope that is no number. */
  private double gain(double slope, double value, double lower, double upper) {
    double bound = Problem.bound(direction * slope > 0 ? lower : upper);
    return Math.max(0, direction * slope * (value - bound));
  }
}
