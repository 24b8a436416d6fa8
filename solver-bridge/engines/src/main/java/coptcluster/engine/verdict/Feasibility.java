package coptcluster.engine.verdict;

import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.check.Evaluation;
import coptcluster.model.check.SolutionCheck;
import java.nio.DoubleBuffer;

/** Holds a solution that is no solve's result to what is asked of one that is. */
public final class Feasibility {
  private final Problem problem;
  private final Tolerances tolerances;

  public Feasibility(Problem problem, Parameters parameters) {
    this.problem = problem;
    tolerances = new Tolerances(problem, parameters);
  }

  /** Whether it is feasible with this objective, and nearly so once its integers are rounded. */
  public boolean holds(DoubleBuffer values, double objective) {
    if (!holds(values, objective, tolerances.parameters())) {
      return false;
    } else if (!tolerances.needsWholeIntegers()) {
      return true;
    }
    DoubleBuffer whole = SideProblems.rounded(problem, values);
    return whole.equals(values)
        || holds(whole, Evaluation.objective(problem, whole), tolerances.loose());
  }

  private boolean holds(DoubleBuffer values, double objective, Parameters parameters) {
    return SolutionCheck.violations(problem, Names.NONE, values, objective, parameters, true)
        .isEmpty();
  }
}
