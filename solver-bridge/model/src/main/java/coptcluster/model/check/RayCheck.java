package coptcluster.model.check;

import coptcluster.model.Columns;
import coptcluster.model.Extensions;
import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import coptcluster.model.check.Evaluation.Sum;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Checks the proofs that a problem has no solution, or no best one. */
public final class RayCheck {
  /** HiGHS and SCIP take a bound of this size for absent, and so do the files of many tools. */
  private static final double ABSENT = 1e20;

  /** The error to expect of a sum over a ray, as a part of its largest term. */
  private static final double ROUNDING = 1e-9;

  /** The least that a ray must gain, as a part of its largest cost term. */
  private static final double LEAST_GAIN = 1e-7;

  private RayCheck() {}

  public static boolean isAbsent(double bound) {
    return Math.abs(bound) >= ABSENT;
  }

  /** Whether bounds cross, or one row cannot be met within the bounds of its columns. */
  public static boolean isPlainlyInfeasible(Problem problem) {
    Columns columns = problem.columns();
    Rows rows = problem.rows();
    SparseVectors matrix = problem.matrix();
    double[] least = new double[rows.count()];
    double[] most = new double[rows.count()];
    double[] scales = new double[rows.count()];
    for (int column = 0; column < columns.count(); column++) {
      double lower = Problem.bound(columns.lower().get(column));
      double upper = Problem.bound(columns.upper().get(column));
      if (lower > upper) {
        return true;
      }
      for (int entry = matrix.start(column); entry < matrix.end(column); entry++) {
        int row = matrix.indices().get(entry);
        double value = matrix.values().get(entry);
        if (value != 0) {
          least[row] += value * (value > 0 ? lower : upper);
          most[row] += value * (value > 0 ? upper : lower);
          scales[row] += Math.abs(value) * Math.max(finiteSize(lower), finiteSize(upper));
        }
      }
    }
    for (int row = 0; row < rows.count(); row++) {
      double lower = rows.lower().get(row);
      double upper = rows.upper().get(row);
      if (lower > upper
          || Math.max(least[row] - upper, lower - most[row]) > ROUNDING * scales[row]) {
        return true;
      }
    }
    return false;
  }

  private static double finiteSize(double bound) {
    return Double.isFinite(bound) ? Math.abs(bound) : 0;
  }

  /**
   * Whether the linear rows, added up with these multipliers, ask for more than any point within
   * the column bounds can give. Solvers differ in the sign, so both are tried.
   */
  public static boolean provesInfeasible(Problem problem, DoubleBuffer multipliers) {
    return multipliers.limit() == problem.rows().count()
        && (conflicts(problem, multipliers, 1) || conflicts(problem, multipliers, -1));
  }

  private static boolean conflicts(Problem problem, DoubleBuffer multipliers, double sign) {
    Rows rows = problem.rows();
    double[] used = withoutNoise(multipliers, sign);
    Sum shortfall = new Sum();
    for (int row = 0; row < used.length; row++) {
      double side = (used[row] > 0 ? rows.lower() : rows.upper()).get(row);
      used[row] = isAbsent(side) ? 0 : used[row];
      shortfall.add(used[row] == 0 ? 0 : used[row] * side);
    }
    Columns columns = problem.columns();
    DoubleBuffer weights = DoubleBuffer.wrap(used);
    for (int column = 0; column < columns.count(); column++) {
      Sum coefficient = new Sum().add(problem.matrix(), column, weights);
      if (!(Math.abs(coefficient.value) <= ROUNDING * coefficient.scale)) {
        double bound = (coefficient.value > 0 ? columns.upper() : columns.lower()).get(column);
        shortfall.add(-coefficient.value * Problem.bound(bound));
      }
    }
    return shortfall.value > ROUNDING * shortfall.scale;
  }

  /** A ray may be changed at will before it is checked, and a solver's has dust in it. */
  private static double[] withoutNoise(DoubleBuffer ray, double sign) {
    double largest =
        IntStream.range(0, ray.limit()).mapToDouble(i -> Math.abs(ray.get(i))).max().orElse(0);
    double[] cleaned = new double[ray.limit()];
    Arrays.setAll(cleaned, i -> Math.abs(ray.get(i)) <= 1e-12 * largest ? 0 : sign * ray.get(i));
    return cleaned;
  }

  /**
   * Whether every solution can move along these steps for ever, and gains as it goes. The columns
   * of {@link #heldColumns} take no part. Steps in floating point are rational, so a multiple of
   * them also keeps integers whole.
   */
  public static boolean improvesWithoutEnd(Problem problem, DoubleBuffer steps) {
    Columns columns = problem.columns();
    if (steps.limit() != columns.count()) {
      return false;
    }
    BitSet held = heldColumns(problem);
    double[] used = withoutNoise(steps, 1);
    Sum cost = new Sum();
    for (int i = 0; i < used.length; i++) {
      boolean stopped = !isAbsent((used[i] > 0 ? columns.upper() : columns.lower()).get(i));
      used[i] = held.get(i) || stopped ? 0 : used[i];
      cost.add(problem.objective().costs().get(i) * used[i]);
    }
    DoubleBuffer ray = DoubleBuffer.wrap(used);
    return -problem.objective().direction() * cost.value > LEAST_GAIN * cost.scale
        && keepsRows(problem, ray)
        && isFlat(problem.objective().quadratic(), ray);
  }

  private static boolean keepsRows(Problem problem, DoubleBuffer ray) {
    Rows rows = problem.rows();
    double[] scales = new double[rows.count()];
    double[] drift = Evaluation.rowActivities(problem, ray, scales);
    return IntStream.range(0, rows.count())
        .allMatch(
            row ->
                Math.abs(drift[row]) <= ROUNDING * scales[row]
                    || isAbsent((drift[row] > 0 ? rows.upper() : rows.lower()).get(row)));
  }

  private static boolean isFlat(QuadraticTerms terms, DoubleBuffer ray) {
    double[] scales = new double[ray.limit()];
    Objective curve = new Objective(false, 0, DoubleBuffer.allocate(ray.limit()), terms);
    double[] bend = Evaluation.gradient(curve, ray, scales);
    return IntStream.range(0, bend.length).allMatch(i -> Math.abs(bend[i]) <= ROUNDING * scales[i]);
  }

  /** The columns in any constraint that is not a linear row, about which a ray says nothing. */
  public static BitSet heldColumns(Problem problem) {
    Extensions more = problem.extensions();
    BitSet held = new BitSet();
    for (IntBuffer columns :
        List.of(
            more.quadraticRows().terms().first(),
            more.quadraticRows().terms().second(),
            more.quadraticRows().rows().linear().indices(),
            more.cones().columns(),
            more.sosSets().members().indices(),
            more.indicators().columns(),
            more.indicators().rows().linear().indices())) {
      IntStream.range(0, columns.limit()).map(columns::get).forEach(held::set);
    }
    return held;
  }
}
