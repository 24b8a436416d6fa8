package coptcluster.run;

import java.util.Collections;
import java.util.List;

/** What a client does after a {@link Disruption}. Policy alone. */
enum NextStep {
  /** Start another attempt, from the best solution. */
  SOLVE_ON,
  /** Return the disrupted attempt's own result. */
  RESULT,
  /** Return the best solution as unfinished: hours of search are worth more than an error. */
  BEST,
  FAIL;

  /** A link that keeps going away must not keep a solve starting for ever. */
  private static final int MAX_ABSENCES = 20;

  /**
   * @param earlier the disruptions that this solve has been through
   * @param allowedFailovers limits them, lest a model that kills its host visit all
   * @param solution whether any attempt has found one
   * @param stopped whether the user has asked the solve to stop
   */
  static NextStep after(
      Disruption disruption,
      List<Disruption> earlier,
      int allowedFailovers,
      boolean solution,
      boolean stopped) {
    int absences = Collections.frequency(earlier, Disruption.ABSENCE);
    boolean mayFailOver = !stopped && earlier.size() - absences < allowedFailovers;
    NextStep givingUp = solution && allowedFailovers > 0 ? BEST : FAIL;
    return switch (disruption) {
      case NODE_LOST -> mayFailOver ? SOLVE_ON : givingUp;
      case NODE_LEAVING -> mayFailOver ? SOLVE_ON : RESULT;
      case ABSENCE -> !stopped && absences < MAX_ABSENCES ? SOLVE_ON : RESULT;
      // Without a solution nothing is lost, and the model would most likely crash the next too.
      case CRASH -> mayFailOver && solution ? SOLVE_ON : givingUp;
      case FAILURE -> givingUp;
    };
  }
}
