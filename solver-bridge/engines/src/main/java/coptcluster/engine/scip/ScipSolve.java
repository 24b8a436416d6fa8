package coptcluster.engine.scip;

import coptcluster.engine.common.CommonParameter;
import coptcluster.engine.common.MipStarts;
import coptcluster.engine.common.Search;
import coptcluster.engine.common.SolverRun;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.check.Evaluation;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import java.nio.DoubleBuffer;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Optimises one problem: an LP with SoPlex alone, and any other with SCIP's search. */
final class ScipSolve {
  private static final Set<SolveStatus> WITHOUT_SOLUTION =
      EnumSet.of(
          SolveStatus.INFEASIBLE,
          SolveStatus.UNBOUNDED,
          SolveStatus.INF_OR_UNB,
          SolveStatus.NUMERICAL);

  private final SolverRun run;
  private final Problem problem;

  ScipSolve(SolverRun run, Problem problem) {
    this.run = run;
    this.problem = problem;
  }

  /** A solve on the side, with no log and no cutoff. A node limit of -1 is none. */
  static Outcome aside(SolverRun run, Problem problem, long nodeLimit) {
    Parameters parameters =
        run.parameters()
            .afterSpending(run.seconds())
            .without(Parameters.CUTOFF)
            .without(Parameters.SOLUTION_TIME_LIMIT)
            .with(CommonParameter.LOGGING.info().name(), 0)
            .with(CommonParameter.NODE_LIMIT.info().name(), (double) nodeLimit);
    return new ScipSolve(new SolverRun(parameters, Monitor.NONE, run.stop()), problem)
        .solve(Hints.NONE, Monitor.NONE);
  }

  /** Progress and incumbents go to {@code monitor}, and the log to the run's own. */
  Outcome solve(Hints hints, Monitor monitor) {
    if (run.isOver()) {
      return cutShort();
    } else if (ScipLimits.hasCrossedBounds(
        problem, ScipOptions.feasibilityTolerance(run.parameters()))) {
      run.text("The bounds of a column or row leave it no value\n");
      return run.withoutResult(SolveStatus.INFEASIBLE);
    }
    boolean lp = Problems.isLp(problem) && problem.columns().count() > 0;
    Outcome outcome =
        lp ? new SoplexSolve(run, problem).solve(hints.basis()) : search(hints, monitor);
    return outcome.summary().status() == SolveStatus.INF_OR_UNB ? decided(outcome) : outcome;
  }

  /** A problem that is infeasible or unbounded is unbounded if it has any solution. */
  private Outcome decided(Outcome open) {
    Problem feasibility = Problems.withoutObjective(problem);
    if (feasibility.objective().equals(problem.objective())) {
      return new Outcome(open.summary().withStatus(SolveStatus.INFEASIBLE), open.arrays());
    }
    Outcome found = aside(run, feasibility, ScipLimits.SIDE_NODES);
    if (found.summary().hasSolution()) {
      return new Outcome(open.summary().withStatus(SolveStatus.UNBOUNDED), open.arrays());
    }
    return found.summary().status() == SolveStatus.INFEASIBLE
        ? new Outcome(open.summary().withStatus(SolveStatus.INFEASIBLE), found.arrays())
        : open;
  }

  private Outcome search(Hints hints, Monitor monitor) {
    Optional<double[]> start =
        problem.isMip()
            ? MipStarts.best(run, problem, hints.mipStarts(), this::complete)
            : Optional.empty();
    try (ScipInstance scip = new ScipInstance()) {
      if (!run.isLogging()) {
        scip.silence();
      }
      ScipOptions.apply(run.parameters(), problem, scip);
      ScipModel model = new ScipModel(scip, run, problem);
      if (!model.load() || !new ScipNonlinear(model, problem, run.parameters()).load()) {
        return cutShort();
      }
      run.parameters()
          .get(Parameters.CUTOFF)
          .ifPresent(
              cutoff ->
                  ScipApi.check(ScipApi.SCIPsetObjlimit(scip.address(), ScipModel.finite(cutoff))));
      start.ifPresent(model::addStart);
      run.text("SCIP " + ScipSolver.VERSION.version() + "\n");
      Follower follower = new Follower(scip, model, monitor);
      start.ifPresent(follower::offer);
      return follower.finish(scip.solve(run, follower));
    }
  }

  private Optional<DoubleBuffer> complete(Problem restricted, int nodeLimit) {
    Outcome outcome = aside(run, restricted, nodeLimit);
    return outcome.summary().hasSolution()
        ? Optional.of(((Bundle) outcome.arrays()).get(Section.VALUES))
        : Optional.empty();
  }

  private Outcome cutShort() {
    return run.withoutResult(run.stop().isRaised() ? SolveStatus.INTERRUPTED : SolveStatus.TIMEOUT);
  }

  private double objective(double[] values) {
    return Evaluation.objective(problem, DoubleBuffer.wrap(values));
  }

  /** Follows a search, and makes its outcome. */
  private final class Follower implements ScipEvents.Listener {
    private final ScipInstance scip;
    private final ScipModel model;
    private final Search search;
    private final double direction = Problems.direction(problem);

    /** By the true objective, which SCIP's may overstate where a variable stands for its terms. */
    private double @Nullable [] best;

    Follower(ScipInstance scip, ScipModel model, Monitor monitor) {
      this.scip = scip;
      this.model = model;
      search = new Search(run, monitor, problem.objective().maximize());
    }

    @Override
    public void text(String text) {
      run.text(text);
    }

    @Override
    public void solution(long solution) {
      model.values(solution).ifPresent(this::offer);
    }

    @Override
    public boolean shouldStop() {
      return search.shouldStop(scip.bound());
    }

    void offer(double[] values) {
      double objective = objective(values);
      if (best == null || direction * objective <= direction * objective(best)) {
        best = values;
        search.solution(objective, scip.bound(), values);
      }
    }

    Outcome finish(SolveStatus ended) {
      SolveStatus status =
          ended == SolveStatus.INTERRUPTED && search.timedOut() ? SolveStatus.TIMEOUT : ended;
      if (WITHOUT_SOLUTION.contains(status)) {
        return withoutSolution(status, Double.NaN);
      }
      double bound = scip.bound();
      long solution = scip.bestSolution();
      Optional<double[]> last = solution == 0 ? Optional.empty() : model.finiteValues(solution);
      last.ifPresent(this::offer);
      if (status == SolveStatus.OPTIMAL && last.isEmpty()) {
        run.warn("SCIP's best solution has infinite values; Presolve=0 may avoid them");
        return withoutSolution(SolveStatus.NUMERICAL, Double.NaN);
      } else if (best == null) {
        return withoutSolution(status, bound);
      }
      DoubleBuffer values = DoubleBuffer.wrap(best);
      double objective = objective(best);
      Bundle arrays =
          new Bundle.Builder()
              .put(Section.VALUES, values)
              .put(
                  Section.ROW_ACTIVITIES,
                  DoubleBuffer.wrap(Evaluation.rowActivities(problem, values)))
              .put(
                  Section.QUADRATIC_ROW_ACTIVITIES,
                  DoubleBuffer.wrap(Evaluation.quadraticRowActivities(problem, values)))
              .build();
      // Tolerances can leave the bound a hair beyond the solution.
      bound = direction * bound > direction * objective ? objective : bound;
      return new Outcome(
          run.summary(status, objective, bound, scip.counts()),
          problem.isMip() ? search.withPool(objective, arrays) : arrays);
    }

    private Outcome withoutSolution(SolveStatus status, double bound) {
      return new Outcome(run.summary(status, Double.NaN, bound, scip.counts()), Bundle.EMPTY);
    }
  }
}
