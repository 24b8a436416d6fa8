package coptcluster.benchmark;

import coptcluster.engine.ForwardingSolver;
import coptcluster.engine.Solver;
import coptcluster.engine.highs.HighsSolver;
import coptcluster.engine.scip.ScipSolver;
import coptcluster.engine.verdict.CheckedSolver;
import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.testing.SampleProblems;
import java.nio.file.Path;
import java.util.List;

/**
 * What the checks add to a solve on HiGHS. Both times come from one call, since two solves of one
 * MIP differ by more than the checks cost.
 */
final class ChecksBenchmark implements Benchmark {
  private static final List<String> MIPS =
      List.of("egout.mps", "gt2.mps", "flugpl.mps", "rgn.mps", "bell5.mps", "dcmulti.mps");

  /** Notes how long the first run of each call takes, which is the solve without its checks. */
  private static final class Timed extends ForwardingSolver {
    private final Solver solver;
    private double firstMillis;

    Timed(Solver solver) {
      super(solver);
      this.solver = solver;
    }

    @Override
    public boolean isBestCheckedByItself() {
      return solver.isBestCheckedByItself();
    }

    @Override
    public List<Parameters> otherWays(Problem problem) {
      return solver.otherWays(problem);
    }

    @Override
    public Outcome run(Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
      long start = System.nanoTime();
      Outcome outcome = solver.run(task, problem, hints, monitor, stop);
      firstMillis = firstMillis > 0 ? firstMillis : (System.nanoTime() - start) / 1e6;
      return outcome;
    }
  }

  @Override
  public String name() {
    return "checks";
  }

  @Override
  public void run(Path folder) {
    Timed highs = new Timed(new HighsSolver(folder));
    Solver checked = new CheckedSolver(highs, List.of(new ScipSolver(folder)));
    measure("afiro.mps", WarmSolveBenchmark.publicModel("afiro.mps"), 3001, "none", highs, checked);
    measure(
        "25fv47.mps",
        WarmSolveBenchmark.publicModel("25fv47.mps"),
        9,
        "at most 1.1",
        highs,
        checked);
    measure(
        "an LP that presolve solves",
        SampleProblems.wideLp(300_000),
        9,
        "at most 1.1",
        highs,
        checked);
    measure(
        "forest6.mps, infeasible",
        WarmSolveBenchmark.publicModel("forest6.mps"),
        101,
        "none",
        highs,
        checked);
    measure("a MIP of two columns", SampleProblems.smallMip(), 301, "none", highs, checked);
    MIPS.forEach(
        name -> measure(name, WarmSolveBenchmark.publicModel(name), 5, "none", highs, checked));
    measure("a market split", SampleProblems.marketSplit(4, 26), 1, "at most 1.05", highs, checked);
  }

  private static void measure(
      String name, Problem problem, int runs, String target, Timed highs, Solver checked) {
    Task task = Task.of(Action.SOLVE, Bundle.EMPTY, Parameters.NONE);
    double[] alone = new double[runs];
    double[] added = new double[runs];
    Checked label = Checked.NOTHING;
    for (int run = 0; run < runs; run++) {
      highs.firstMillis = 0;
      long start = System.nanoTime();
      label =
          checked
              .run(task, problem, Hints.NONE, Monitor.NONE, new StopSignal())
              .summary()
              .checked();
      alone[run] = highs.firstMillis;
      added[run] = (System.nanoTime() - start) / 1e6 - alone[run];
    }
    double solve = Benchmark.percentile(alone, 0.5);
    Benchmark.report(
        name + ", " + label.label().orElse("unchecked"),
        solve + Benchmark.percentile(added, 0.5),
        "the solver alone",
        solve,
        target);
  }
}
