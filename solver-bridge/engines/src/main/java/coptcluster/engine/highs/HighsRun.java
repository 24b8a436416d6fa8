package coptcluster.engine.highs;

import coptcluster.engine.common.SolverRun;
import coptcluster.engine.highs.HighsOptions.ProblemKind;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.StopSignal;

/** Makes and runs the HiGHS instances of one task. */
final class HighsRun extends SolverRun implements HighsEvents.Listener {
  HighsRun(Parameters parameters, Monitor monitor, StopSignal stop) {
    super(parameters, monitor, stop);
  }

  /** An instance that holds the problem and the task's options. */
  HighsInstance open(
      Problem problem, SparseVectors hessian, ProblemKind kind, HighsEvents.Listener listener) {
    HighsInstance highs = new HighsInstance(problem, listener);
    try {
      HighsOptions.apply(parameters(), kind, highs);
      highs.set("small_matrix_value", HighsLimits.zero(problem, hessian, parameters(), this::warn));
      highs.load(hessian, kind == ProblemKind.MIP);
      return highs;
    } catch (RuntimeException | Error e) {
      highs.close();
      throw e;
    }
  }

  /** For a solve on the side, which shows in no log. */
  HighsEvents.Listener quietly() {
    return bound -> stop().isRaised();
  }

  /** Solves in the time that is left. */
  SolveStatus solve(HighsInstance highs) {
    if (stop().isRaised()) {
      return SolveStatus.INTERRUPTED;
    }
    return highs.run(secondsLeft());
  }

  @Override
  public boolean shouldStop(double bound) {
    return stop().isRaised();
  }
}
