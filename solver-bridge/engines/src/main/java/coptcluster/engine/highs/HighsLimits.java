package coptcluster.engine.highs;

import static coptcluster.model.check.Scans.countOfSize;

import coptcluster.model.ErrorCode;
import coptcluster.model.Extensions;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.SparseVectors;
import java.util.function.Consumer;

/** Finds what HiGHS cannot take, or would change without a word. */
final class HighsLimits {
  /** HiGHS's infinity, which is smaller than COPT's. */
  static final double INFINITY = 1e20;

  private static final double USUAL_ZERO = 1e-9;
  private static final double LEAST_ZERO = 1e-12;

  private HighsLimits() {}

  static void requireSupported(Extensions extensions) {
    requireNone(extensions.sosSets().count(), "SOS constraints");
    requireNone(extensions.indicators().count(), "indicator constraints");
    requireNone(extensions.quadraticRows().count(), "quadratic constraints");
    requireNone(extensions.cones().count(), "cone constraints");
  }

  private static void requireNone(int count, String feature) {
    if (count > 0) {
      throw unsupported(feature);
    }
  }

  static Refusal unsupported(String feature) {
    return new Refusal(
        ErrorCode.UNSUPPORTED,
        "HiGHS does not support " + feature + "; use the scip engine, or a COPT engine");
  }

  static Refusal onlyInCopt(String feature) {
    return new Refusal(
        ErrorCode.UNSUPPORTED, "HiGHS does not support " + feature + "; use a COPT engine");
  }

  /** Refuses a cost that HiGHS would take for infinite, and warns of such bounds. */
  static void checkLargeValues(Problem problem, Consumer<String> warnings) {
    if (countOfSize(problem.objective().costs(), INFINITY, Double.MAX_VALUE) > 0) {
      throw onlyInCopt("costs of 1e20 or more");
    }
    double largest = Math.nextDown(Problem.INFINITE_BOUND);
    int bounds =
        countOfSize(problem.columns().lower(), INFINITY, largest)
            + countOfSize(problem.columns().upper(), INFINITY, largest)
            + countOfSize(problem.rows().lower(), INFINITY, largest)
            + countOfSize(problem.rows().upper(), INFINITY, largest);
    if (bounds > 0) {
      warnings.accept("HiGHS takes bounds of 1e20 or more for infinite; the model has " + bounds);
    }
  }

  /**
   * The size up to which HiGHS is to drop coefficients. Its MIP search also compares numbers by it,
   * so it stays as HiGHS was tuned unless the problem has smaller ones.
   */
  static double zero(
      Problem problem, SparseVectors hessian, Parameters parameters, Consumer<String> warnings) {
    double zero = Math.max(LEAST_ZERO, HighsParameter.MATRIX_TOLERANCE.in(parameters));
    if (zero <= USUAL_ZERO && countSmall(problem, hessian, USUAL_ZERO) == 0) {
      return USUAL_ZERO;
    }
    int dropped = countSmall(problem, hessian, zero);
    if (dropped > 0) {
      warnings.accept(
          "HiGHS takes coefficients of " + zero + " or less for zero; the model has " + dropped);
    }
    return zero;
  }

  private static int countSmall(Problem problem, SparseVectors hessian, double zero) {
    return countOfSize(problem.matrix().values(), Double.MIN_VALUE, zero)
        + countOfSize(hessian.values(), Double.MIN_VALUE, zero);
  }
}
