package coptcluster.engine.scip;

import coptcluster.engine.Solver;
import coptcluster.engine.common.CommonParameter;
import coptcluster.engine.common.SolverRun;
import coptcluster.model.Extensions;
import coptcluster.model.Hints;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;

/**
 * Finds an irreducible inconsistent subsystem. A part leaves only once a solve has proven the rest
 * infeasible, and the result is irreducible only if a solution was found without each that stays.
 */
final class ScipIis {
  private final SolverRun run;
  private final Problem problem;
  private final Parts parts;
  private BitSet members;
  private long nodeLimit = ScipLimits.SIDE_NODES;
  private boolean irreducible = true;

  ScipIis(SolverRun run, Problem problem) {
    this.run = run;
    this.problem = problem;
    parts = new Parts(problem);
    members = parts.all();
  }

  Outcome compute() {
    Summary whole =
        new ScipSolve(run, problem.withoutObjective()).solve(Hints.NONE, Monitor.NONE).summary();
    if (whole.hasSolution()) {
      throw Solver.feasibleHasNoIis();
    } else if (whole.status() != SolveStatus.INFEASIBLE) {
      return run.withoutResult(whole.status());
    }
    nodeLimit += 10 * whole.attributes().getOrDefault("NodeCnt", 0.0).longValue();
    if (problem.extensions().quadraticRows().count() + problem.extensions().cones().count() > 0) {
      run.warn("an IIS cannot name quadratic constraints or cones, and takes all of them as given");
    }
    narrowByRelaxation();
    reduce(CommonParameter.IIS_METHOD.in(run.parameters()) == 1);
    run.text(
        "The IIS has " + members.cardinality() + " bounds, sides of rows, sets and indicators\n");
    SolveStatus status = irreducible || !run.isOver() ? SolveStatus.INFEASIBLE : run.whyOver();
    Map<String, Double> attributes = Map.of("HasIIS", 1.0, "IsMinIIS", irreducible ? 1.0 : 0.0);
    return new Outcome(
        run.summary(status, Double.NaN, Double.NaN, attributes), parts.flags(members));
  }

  /** If the linear rows conflict even without integrality, their proof names few of them. */
  private void narrowByRelaxation() {
    Problem linear = parts.only(members).relaxation().withExtensions(Extensions.NONE);
    Bundle proof = (Bundle) ScipSolve.aside(run, linear, nodeLimit).arrays();
    if (proof.has(Section.DUAL_RAY)) {
      BitSet used = parts.usedBy(proof.get(Section.DUAL_RAY));
      used.and(members);
      if (solve(used).status() == SolveStatus.INFEASIBLE) {
        members = used;
      }
    }
  }

  /**
   * Tries to drop runs of parts, which grow while that works and shrink when it does not. Bounds go
   * last: a search is quicker with them, and fewer rows explain more than fewer bounds do.
   */
  private void reduce(boolean quick) {
    int[] candidates = members.stream().toArray();
    // The quick method gives up on a run that is still a sixteenth of the whole.
    int shortest = quick ? Math.max(1, candidates.length / 16) : 1;
    int length = Math.max(1, candidates.length / 2);
    int end = candidates.length;
    while (end > 0 && !run.isOver()) {
      int start = Math.max(0, end - length);
      BitSet rest = (BitSet) members.clone();
      Arrays.stream(candidates, start, end).forEach(rest::clear);
      Summary trial = solve(rest);
      if (trial.status() == SolveStatus.INFEASIBLE) {
        members = rest;
        length = Math.min(2 * length, candidates.length);
        end = start;
      } else if (end - start > shortest) {
        length = Math.max(shortest, (end - start) / 2);
      } else {
        irreducible &= trial.hasSolution() && end - start == 1;
        end = start;
      }
    }
    irreducible &= end == 0;
  }

  private Summary solve(BitSet chosen) {
    return ScipSolve.aside(run, parts.only(chosen), nodeLimit).summary();
  }
}
