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
    return holds(values, objective, tolerances.parameters()) && holdsRounded(values);
  }

  /** Whether it is near enough to a solution to be worth returning. */
  boolean nearlyHolds(DoubleBuffer values) {
    return holdsLoosely(values) && holdsRounded(values);
  }

  private boolean holdsRounded(DoubleBuffer values) {
    if (!tolerances.needsWholeIntegers()) {
      return true;
    }
    DoubleBuffer whole = SideProblems.rounded(problem, values);
    return whole.equals(values) || holdsLoosely(whole);
  }

  private boolean holdsLoosely(DoubleBuffer values) {
    return holds(values, Evaluation.objective(problem, values), tolerances.loose());
  }

  private boolean holds(DoubleBuffer values, double objective, Parameters parameters) {
    return SolutionCheck.violations(problem, Names.NONE, values, objective, parameters, true)
        .isEmpty();
  }
}
