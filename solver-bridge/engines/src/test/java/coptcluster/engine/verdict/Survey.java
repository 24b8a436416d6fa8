package coptcluster.engine.verdict;

import coptcluster.engine.Declined;
import coptcluster.engine.Engine;
import coptcluster.engine.LocalEngine;
import coptcluster.engine.Solver;
import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.util.List;

/** Puts the same random problems to a solver by itself and to its engine, which checks it. */
final class Survey {
  /** No problem needs more, but a search over unbounded integers need not end. */
  private static final Parameters EXACT =
      Parameters.NONE.with("RelGap", 0).with("Threads", 1).with("Logging", 0).with("TimeLimit", 10);

  final Tally unchecked = new Tally();
  final Tally checked = new Tally();
  private final Solver solver;
  private final Engine engine;

  Survey(Solver solver, List<Solver> peers) {
    this.solver = solver;
    engine = new LocalEngine(solver, peers);
  }

  void solve(long seed, Problem problem, double minimum) {
    Task task = Task.of(Action.SOLVE, ProblemPacking.pack(problem, Hints.NONE), EXACT);
    checked.add(seed, problem, minimum, engine.run(task, Monitor.NONE, new StopSignal()).summary());
    unchecked.add(seed, problem, minimum, alone(task, problem));
  }

  private Summary alone(Task task, Problem problem) {
    try {
      return solver.run(task, problem, Hints.NONE, Monitor.NONE, new StopSignal()).summary();
    } catch (Declined | Refusal none) {
      return Summary.of(SolveStatus.UNFINISHED, new Progress(0, Double.NaN, Double.NaN));
    }
  }

  @Override
  public String toString() {
    return solver.version()
        + ": alone "
        + unchecked
        + "; checked "
        + checked
        + " "
        + checked.checked;
  }
}
