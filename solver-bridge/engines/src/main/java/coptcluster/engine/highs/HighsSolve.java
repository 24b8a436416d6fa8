package coptcluster.engine.highs;

import coptcluster.engine.common.Ranges;
import coptcluster.engine.highs.HighsOptions.ProblemKind;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.Rows;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.check.Convexity;
import coptcluster.model.check.Evaluation;
import coptcluster.model.check.Hessian;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import java.nio.DoubleBuffer;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/** Optimises one problem. */
final class HighsSolve {
  private static final Set<SolveStatus> WITHOUT_SOLUTION =
      EnumSet.of(
          SolveStatus.INFEASIBLE,
          SolveStatus.UNBOUNDED,
          SolveStatus.INF_OR_UNB,
          SolveStatus.NUMERICAL);

  private final HighsRun run;
  private final Problem problem;
  private final SparseVectors hessian;
  private final ProblemKind kind;

  HighsSolve(HighsRun run, Problem problem, boolean integral) {
    this.run = run;
    this.problem = problem;
    hessian = Hessian.of(problem.objective().quadratic(), problem.columns().count());
    boolean quadratic = hessian.entryCount() > 0;
    boolean mip = integral && problem.isMip();
    if (quadratic && mip) {
      throw HighsLimits.unsupported("a quadratic objective with integer columns (MIQP)");
    } else if (quadratic) {
      requireConvex();
    }
    kind = mip ? ProblemKind.MIP : quadratic ? ProblemKind.QP : ProblemKind.LP;
  }

  /** HiGHS looks at the diagonal alone, and would call a saddle point optimal. */
  private void requireConvex() {
    Convexity.Result result =
        Convexity.of(hessian, problem.objective().maximize(), Double.POSITIVE_INFINITY);
    if (result != Convexity.Result.CONVEX) {
      boolean large = result == Convexity.Result.TOO_LARGE;
      String feature =
          large
              ? "a quadratic objective that is too large to prove convex"
              : "a non-convex quadratic objective";
      throw new Refusal(
          large ? ErrorCode.LIMIT_EXCEEDED : ErrorCode.NONCONVEX,
          HighsLimits.unsupported(feature).getMessage());
    }
  }

  /** Progress and incumbents go to {@code monitor}, and the log to the run's own. */
  Outcome solve(Hints hints, Monitor monitor) {
    if (problem.columns().count() == 0) {
      return withoutColumns();
    }
    HighsSearch search = new HighsSearch(run, monitor, problem.objective().maximize());
    if (kind == ProblemKind.QP) {
      return solveQuadratic(hints, search);
    }
    Optional<double[]> start =
        kind == ProblemKind.MIP
            ? HighsStarts.best(run, problem, hints.mipStarts())
            : Optional.empty();
    try (HighsInstance highs = run.open(problem, hessian, kind, search)) {
      start.ifPresent(highs::setStart);
      if (kind == ProblemKind.MIP) {
        // HiGHS applies this to the minimisation that it makes of every problem.
        double direction = problem.objective().direction();
        run.parameters()
            .get(Parameters.CUTOFF)
            .ifPresent(cutoff -> highs.set("objective_bound", direction * cutoff));
      }
      if (kind == ProblemKind.LP && !hints.basis().isEmpty() && !highs.setBasis(hints.basis())) {
        run.warn("HiGHS could not start from the given basis");
      }
      if (kind == ProblemKind.LP && !run.isLogging()) {
        // Until here the log was needed, for the reason of a refusal.
        highs.set("output_flag", false);
      }
      return finish(highs, search);
    }
  }

  /** HiGHS calls such a problem empty, whatever its rows and its constant. */
  private Outcome withoutColumns() {
    Rows rows = problem.rows();
    double tolerance = HighsParameter.FEASIBILITY_TOLERANCE.in(run.parameters());
    for (int row = 0; row < rows.count(); row++) {
      if (rows.lower().get(row) > tolerance || rows.upper().get(row) < -tolerance) {
        return run.withoutResult(SolveStatus.INFEASIBLE);
      }
    }
    double constant = problem.objective().constant();
    DoubleBuffer zeros = DoubleBuffer.allocate(rows.count());
    return new Outcome(
        run.summary(SolveStatus.OPTIMAL, constant, constant, Map.of()),
        new Bundle.Builder()
            .put(Section.ROW_ACTIVITIES, zeros)
            .put(Section.ROW_DUALS, zeros)
            .build());
  }

  private Outcome solveQuadratic(Hints hints, HighsSearch search) {
    OptionalDouble asked = run.parameters().get(HighsRegularization.PARAMETER);
    double regularization = asked.orElse(HighsRegularization.USUAL);
    SparseVectors centre = asked.isPresent() ? hints.mipStarts() : SparseVectors.NONE;
    Problem centred = HighsRegularization.centred(problem, centre, regularization);
    try (HighsInstance highs = run.open(centred, hessian, kind, search)) {
      highs.set("qp_regularization_value", regularization);
      // An active-set method that takes more steps than this is cycling.
      long size = (long) problem.columns().count() + problem.rows().count();
      highs.set("qp_iteration_limit", (int) Math.min(Integer.MAX_VALUE, 5_000 + 100 * size));
      return finish(highs, search);
    }
  }

  private Outcome finish(HighsInstance highs, HighsSearch search) {
    SolveStatus status = run.solve(highs);
    if (status == SolveStatus.INTERRUPTED && search.timedOut()) {
      status = SolveStatus.TIMEOUT;
    } else if (status == SolveStatus.ITERLIMIT && kind == ProblemKind.QP) {
      status = SolveStatus.NUMERICAL;
    }
    boolean ended = WITHOUT_SOLUTION.contains(status);
    boolean optimal = status == SolveStatus.OPTIMAL;
    double objective = !ended && highs.hasSolution() ? highs.objective() : Double.NaN;
    if (kind == ProblemKind.QP && !Double.isNaN(objective)) {
      objective = Evaluation.objective(problem, highs.solution(false, false).get(Section.VALUES));
    }
    double bound = optimal ? objective : Double.NaN;
    Bundle arrays = Bundle.EMPTY;
    if (!Double.isNaN(objective)) {
      boolean mip = kind == ProblemKind.MIP;
      arrays = highs.solution(optimal && !mip, kind == ProblemKind.LP);
      arrays = mip ? search.withPool(objective, arrays) : arrays;
    } else if (kind == ProblemKind.LP && status == SolveStatus.INFEASIBLE) {
      arrays = highs.dualRay();
    } else if (kind == ProblemKind.LP && status == SolveStatus.UNBOUNDED) {
      arrays = highs.primalRay();
    }
    if (kind == ProblemKind.MIP && !ended && (highs.nodeCount() > 0 || !Double.isNaN(objective))) {
      bound = Double.isFinite(highs.dualBound()) ? highs.dualBound() : bound;
    }
    Map<String, Double> attributes =
        Map.of(
            "SimplexIter",
            (double) highs.count("simplex_iteration_count") + highs.count("qp_iteration_count"),
            "BarrierIter",
            (double) highs.count("ipm_iteration_count"),
            "PDLPIter",
            (double) highs.count("pdlp_iteration_count"),
            "NodeCnt",
            (double) highs.nodeCount());
    Outcome outcome = new Outcome(run.summary(status, objective, bound, attributes), arrays);
    boolean ranged = HighsParameter.SENSITIVITY.in(run.parameters()) != 0;
    return ranged && optimal && kind == ProblemKind.LP ? withRanges(outcome, highs) : outcome;
  }

  private Outcome withRanges(Outcome optimum, HighsInstance highs) {
    return HighsRanges.addedTo((Bundle) optimum.arrays(), problem, highs)
        .map(arrays -> new Outcome(optimum.summary().withAttribute(Ranges.ATTRIBUTE, 1), arrays))
        .orElse(optimum);
  }
}
