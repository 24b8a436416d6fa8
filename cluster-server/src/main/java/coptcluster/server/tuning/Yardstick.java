package coptcluster.server.tuning;

import coptcluster.model.SolveStatus;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.server.tuning.TuningWire.Plan;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.EnumSet;
import java.util.Set;

/**
 * Gives each trial of one file its cost, of which less is better. Costs are logarithms, so that a
 * difference is a ratio: a quick file counts as much as a slow one, and one unlucky seed does not
 * outweigh all others.
 */
record Yardstick(Plan plan, Order order) {
  /** The least difference that is worth leaving the defaults for: 5% of a time or a gap. */
  static final double LEAST_GAIN = -Math.log(0.95);

  private static final Set<SolveStatus> FINISHED =
      EnumSet.of(
          SolveStatus.OPTIMAL,
          SolveStatus.INFEASIBLE,
          SolveStatus.UNBOUNDED,
          SolveStatus.INF_OR_UNB,
          SolveStatus.LOCAL_OPTIMAL,
          SolveStatus.LOCAL_INFEASIBLE);

  private static final double SHORTEST_SECONDS = 0.001;

  /** A true gap is at most 2. */
  private static final double NO_GAP = 4;

  /** A hundredth of an objective or a bound weighs about as much as a factor of e in time. */
  private static final double VALUE_WEIGHT = 100;

  /** More than any likely difference between two objectives or bounds. */
  private static final double LEAP = 10;

  static boolean hasFinished(Trial trial) {
    return FINISHED.contains(SolveStatus.of(trial.getStatus()));
  }

  /** NaN or infinite unless it has both a solution and a bound. */
  static double gap(Trial trial) {
    return Double.isFinite(bound(trial)) ? Messages.fromWire(trial.getFigures()).gap() : Double.NaN;
  }

  /** NaN if it has none. */
  static double bound(Trial trial) {
    double bound = trial.getFigures().getBound();
    return Math.abs(bound) < 1e20 ? bound : Double.NaN;
  }

  static boolean isRatio(TuningMeasure measure) {
    return measure == TuningMeasure.TUNING_MEASURE_TIME
        || measure == TuningMeasure.TUNING_MEASURE_GAP;
  }

  /** The share that is gained by this difference in cost; NaN if it cannot be put as one. */
  static double gain(TuningMeasure measure, double difference) {
    if (isRatio(measure)) {
      return -Math.expm1(difference);
    }
    return Math.abs(difference) < LEAP / 2 ? Math.sinh(-difference) / VALUE_WEIGHT : Double.NaN;
  }

  TuningMeasure measure() {
    return plan.getMeasure();
  }

  /**
   * Whether its true time is unknown, and longer than its limit. A solve that has finished just at
   * its limit is such a one, since the check of its answer was cut short.
   */
  boolean wasStopped(Trial trial) {
    return measure() == TuningMeasure.TUNING_MEASURE_TIME
        && (!hasFinished(trial) || trial.getFigures().getSeconds() >= 0.98 * trial.getLimit());
  }

  /** What is added to the cost of a stopped trial, which so counts as twice its limit. */
  double penalty(Trial trial) {
    return wasStopped(trial) ? Math.log(2) : 0;
  }

  /** In the measure's own unit. An objective or a bound may be NaN. */
  double value(Trial trial) {
    double seconds = Math.max(SHORTEST_SECONDS, trial.getFigures().getSeconds());
    return switch (measure()) {
      case TUNING_MEASURE_TIME, UNRECOGNIZED ->
          wasStopped(trial) ? Math.max(seconds, trial.getLimit()) : seconds;
      case TUNING_MEASURE_GAP -> {
        if (hasFinished(trial)) {
          // Of two trials that have closed the gap, the quicker is the better.
          yield order.closedGap() * Math.min(1, seconds / trial.getLimit());
        }
        yield Double.isFinite(gap(trial)) ? Math.max(order.closedGap(), gap(trial)) : NO_GAP;
      }
      case TUNING_MEASURE_OBJECTIVE -> trial.getFigures().getObjective();
      case TUNING_MEASURE_BOUND -> bound(trial);
    };
  }

  double cost(Trial trial) {
    if (isRatio(measure())) {
      return Math.log(value(trial));
    }
    boolean bound = measure() == TuningMeasure.TUNING_MEASURE_BOUND;
    double first = bound ? plan.getFirst().getBound() : plan.getFirst().getObjective();
    double origin = Math.abs(first) < 1e20 ? first : 0;
    int sign = trial.getFigures().getDirection() < 0 == bound ? 1 : -1;
    double share =
        sign * (value(trial) - origin) / (Math.abs(origin) > 1e-6 ? Math.abs(origin) : 1);
    double cost = Double.isNaN(share) ? 3 * LEAP : asinh(VALUE_WEIGHT * share);
    if (order.measure().isPresent()) {
      return cost;
    }
    // We chose this measure for want of a better, so to finish or to find a solution is a leap.
    boolean found = bound && !Double.isNaN(trial.getFigures().getObjective());
    return hasFinished(trial) ? -3 * LEAP : found ? cost - LEAP : cost;
  }

  private static double asinh(double number) {
    return Math.copySign(Math.log(Math.abs(number) + Math.hypot(number, 1)), number);
  }
}
