package coptcluster.engine.verdict;

import coptcluster.model.Parameters;
import java.util.function.DoubleSupplier;

/** How long the checks of one answer may take. All times are in seconds. */
final class TimeBudget {
  private static final double LEAST_SEARCH = 1;
  private static final double SEARCH_PART = 1 / 20.0;

  /** A search needs the rest of its time to stop and to free its memory. */
  private static final double USABLE_PART = 0.85;

  private static final double LEAST_REPAIR = 60;
  private static final double REPAIR_FACTOR = 3;

  private final DoubleSupplier elapsed;
  private final double timeLimit;
  private final double confirmTime;
  private final double solveTime;
  private double repairEnd = Double.NaN;

  /** To be made when the solve has just ended. {@code elapsed} counts from the solve's start. */
  TimeBudget(Parameters parameters, DoubleSupplier elapsed) {
    this.elapsed = elapsed;
    timeLimit = parameters.get(Parameters.TIME_LIMIT).orElse(Double.POSITIVE_INFINITY);
    confirmTime = parameters.get(Parameters.CONFIRM_TIME.name()).orElse(-1);
    solveTime = elapsed.getAsDouble();
  }

  double elapsed() {
    return elapsed.getAsDouble();
  }

  /** What a second search gets. It is 0 if the user has turned that off. */
  double search() {
    return USABLE_PART
        * (confirmTime >= 0 ? confirmTime : Math.max(LEAST_SEARCH, SEARCH_PART * solveTime));
  }

  /**
   * What is spent on better duals: unless the user has set a time, enough to solve again more
   * slowly.
   */
  double refinement() {
    return confirmTime >= 0 ? search() : Math.max(search(), 2 * solveTime);
  }

  /**
   * What is left for all solving after a check has failed. It has an end even with no TimeLimit,
   * since another solver may never finish what the first did in minutes.
   */
  double repair() {
    if (Double.isNaN(repairEnd)) {
      repairEnd =
          elapsed() + Math.max(confirmTime, Math.max(LEAST_REPAIR, REPAIR_FACTOR * solveTime));
    }
    return repairEnd - elapsed();
  }

  /** The moment at which something that starts now and may take this long has to end. */
  double deadline(double seconds) {
    return Math.min(timeLimit, elapsed() + seconds);
  }

  boolean isPastTimeLimit() {
    return elapsed() >= timeLimit;
  }
}
