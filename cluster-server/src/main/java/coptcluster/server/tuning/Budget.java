package coptcluster.server.tuning;

import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.server.tuning.TuningWire.Plan;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.Optional;

/** Divides a run's time: how long it lasts, how long a trial may, and what confirming will need. */
record Budget(Ledger ledger) {
  private static final double LEAST_CHOSEN_SECONDS = 10;
  private static final double MOST_CHOSEN_SECONDS = 3_600;

  /** A run that chooses its own time allows for so many solves of each file. */
  private static final int CHOSEN_SOLVES = 150;

  /** The defaults must finish this often in the run's time, or else the measure is not time. */
  private static final int LEAST_TIMED_SOLVES = 20;

  /** With another measure, the trials are cut so that there is time for this many. */
  private static final int CUT_SOLVES = 40;

  /** How much slower than the first solve a timed one may be, as on a slow node. */
  private static final int MOST_SLOWDOWN = 20;

  /** Beside a bound near 0, the gap stays near 100% however good the solution gets. */
  private static final double WIDEST_USEFUL_GAP = 0.9;

  private static final int PAIRS_TO_RESERVE = 16;

  /** The seconds that the run may take in all. */
  double allowed() {
    Order order = ledger.order();
    if (order.seconds() > 0) {
      return order.seconds();
    } else if (!ledger.isPlanned()) {
      return MOST_CHOSEN_SECONDS;
    }
    double round = ledger.plans().stream().mapToDouble(Budget::usualSeconds).sum();
    return Math.min(
        MOST_CHOSEN_SECONDS, Math.max(LEAST_CHOSEN_SECONDS, Math.ceil(CHOSEN_SOLVES * round)));
  }

  /** The time limit of a trial whose file has no plan yet. */
  double firstLimit() {
    return keepsUsersLimit() ? ledger.order().timeLimit() : allowed() / 5;
  }

  /**
   * When to give up waiting for the defaults to finish. It depends on how many tokens there turn
   * out to be, and so cannot be the trial's limit.
   */
  double patience() {
    return keepsUsersLimit() || isTimeDemanded()
        ? Double.POSITIVE_INFINITY
        : allowed() * ledger.widest() / (LEAST_TIMED_SOLVES * ledger.order().files());
  }

  /** The plan for a file, from the first result of its defaults. */
  Plan plan(Trial first) {
    TuningMeasure measure = ledger.order().measure().orElseGet(() -> measure(first));
    double limit = firstLimit();
    if (measure != TuningMeasure.TUNING_MEASURE_TIME) {
      double share = (double) ledger.widest() / (CUT_SOLVES * ledger.order().files());
      limit = keepsUsersLimit() ? limit : allowed() * Math.min(0.1, share);
    } else if (Yardstick.hasFinished(first)) {
      limit = Math.min(limit, Math.max(1, MOST_SLOWDOWN * first.getFigures().getSeconds()));
    }
    return Plan.newBuilder()
        .setMeasure(measure)
        .setLimit(limit)
        .setFirst(first.getFigures())
        .build();
  }

  /** No trial that starts now has a longer limit. */
  double longestLimit() {
    return ledger.isPlanned()
        ? ledger.plans().stream().mapToDouble(Plan::getLimit).max().orElseThrow()
        : firstLimit();
  }

  /** Whether a trial that starts now could end before the run does. */
  boolean hasRoom(double spent) {
    return ledger.plans().stream()
            .filter(plan -> plan.getMeasure() != TuningMeasure.TUNING_MEASURE_TIME)
            .allMatch(plan -> spent + plan.getLimit() <= allowed())
        && ledger.begun() < Ledger.MAX_TRIALS;
  }

  /**
   * The seconds to keep for the confirmation. The pace so far tells how many tokens there are, and
   * what each trial loses in the queue and in loading.
   */
  double reserve(double spent) {
    double solving = ledger.ended().stream().mapToDouble(Budget::seconds).sum();
    double usual =
        ledger.ended().stream()
            .filter(trial -> trial.getSetting() == Ledger.DEFAULTS && ledger.counts(trial))
            .mapToDouble(Budget::seconds)
            .average()
            .orElse(0);
    int pairs = Math.max(PAIRS_TO_RESERVE, ledger.order().files());
    double needed = Math.max(3 * usual, 2 * pairs * usual * spent / Math.max(1e-3, solving));
    return Math.min(0.5 * allowed(), Math.max(0.25 * allowed(), needed));
  }

  /** A time in which a run like this one can try its settings and confirm one. */
  double advisable() {
    double round = ledger.plans().stream().mapToDouble(Budget::usualSeconds).sum();
    return Math.ceil(Math.max(2 * allowed(), 100 * round / ledger.widest()));
  }

  private boolean keepsUsersLimit() {
    return ledger.order().timeLimit() <= allowed() / 5;
  }

  private boolean isTimeDemanded() {
    return ledger.order().measure().equals(Optional.of(TuningMeasure.TUNING_MEASURE_TIME));
  }

  /** A solve that shows nothing before its end, as an LP's may, can only be timed. */
  private static TuningMeasure measure(Trial first) {
    if (Yardstick.hasFinished(first)) {
      return TuningMeasure.TUNING_MEASURE_TIME;
    } else if (Yardstick.gap(first) < WIDEST_USEFUL_GAP) {
      return TuningMeasure.TUNING_MEASURE_GAP;
    } else if (Double.isFinite(first.getFigures().getObjective())) {
      return TuningMeasure.TUNING_MEASURE_OBJECTIVE;
    }
    return Double.isFinite(Yardstick.bound(first))
        ? TuningMeasure.TUNING_MEASURE_BOUND
        : TuningMeasure.TUNING_MEASURE_TIME;
  }

  private static double usualSeconds(Plan plan) {
    return Math.min(plan.getLimit(), plan.getFirst().getSeconds());
  }

  private static double seconds(Trial trial) {
    return trial.getFigures().getSeconds();
  }
}
