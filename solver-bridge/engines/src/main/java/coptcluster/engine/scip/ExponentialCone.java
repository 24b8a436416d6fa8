package coptcluster.engine.scip;

import coptcluster.model.Cones;
import java.nio.DoubleBuffer;
import java.util.OptionalDouble;

/**
 * The cone {@code t >= s * exp(r / s)}, where t, s and r are the columns times their scales. It is
 * the set of points that satisfy {@code t >= exp(slope) * (r + (1 - slope) * s)} for every slope.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ExponentialCone(int[] columns, double[] scales) {
  /** Beyond this a tangent's coefficients lie too far apart for an LP solver. */
  private static final double MAX_SLOPE = 30;

  /** A steeper tangent is scaled up, so that SCIP takes none of its coefficients for zero. */
  private static final double MAX_UNSCALED_SLOPE = 15;

  static ExponentialCone of(Cones cones, int cone) {
    int[] members = Problems.members(cones, cone);
    return cones.types().get(cone) == Cones.PRIMAL_EXPONENTIAL
        ? new ExponentialCone(members, new double[] {1, 1, 1})
        : new ExponentialCone(
            new int[] {members[0], members[2], members[1]}, new double[] {Math.E, -1, -1});
  }

  /** Coefficients for the columns, whose sum is at most 0 all over the cone. */
  double[] tangent(double slope) {
    double factor = Math.exp(Math.max(0, Math.abs(slope) - MAX_UNSCALED_SLOPE));
    double ofT = factor * Math.exp(-Math.max(0, slope));
    double ofR = factor * Math.exp(Math.min(0, slope));
    return new double[] {-ofT * scales[0], ofR * (1 - slope) * scales[1], ofR * scales[2]};
  }

  boolean contains(DoubleBuffer point, double rounding) {
    double t = scales[0] * point.get(columns[0]);
    double s = scales[1] * point.get(columns[1]);
    double r = scales[2] * point.get(columns[2]);
    return s == 0 ? t >= 0 && r <= 0 : s > 0 && s * Math.exp(r / s) <= t * (1 + rounding);
  }

  /** Whether a point that the tangents let through is clearly outside the cone. */
  boolean isMissedBy(double[] point, double tolerance) {
    double t = scales[0] * point[columns[0]];
    double s = scales[1] * point[columns[1]];
    double r = scales[2] * point[columns[2]];
    double allowed = 100 * tolerance * Math.max(1, Math.max(s, r));
    return s > allowed && t > s && r - s * Math.log(t / s) > allowed;
  }

  /** The slope of the tangent that the columns' values violate most, if any by enough. */
  OptionalDouble violatedSlope(double[] values, double tolerance) {
    double t = Math.max(0, scales[0] * values[0]);
    double s = Math.max(Double.MIN_NORMAL, scales[1] * values[1]);
    double r = scales[2] * values[2];
    // A flat tangent measures how far t must rise, and a steep one how far r must fall.
    double flat = Math.max(-MAX_SLOPE, Math.min(0, r / s));
    double steep = Math.max(0, Math.min(MAX_SLOPE, Math.log(t) - Math.log(s)));
    double rise = Math.exp(flat) * (r + (1 - flat) * s) - t;
    double fall = r + (1 - steep) * s - Math.exp(-steep) * t;
    return Math.max(rise, fall) > tolerance * Math.max(1, Math.max(s, r))
        ? OptionalDouble.of(rise > fall ? flat : steep)
        : OptionalDouble.empty();
  }
}
