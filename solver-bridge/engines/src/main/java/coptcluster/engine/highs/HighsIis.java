package coptcluster.engine.highs;

import coptcluster.engine.ProblemExtender;
import coptcluster.engine.Solver;
import coptcluster.engine.highs.HighsOptions.ProblemKind;
import coptcluster.model.Columns;
import coptcluster.model.Extensions;
import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Outcome;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Finds an irreducible inconsistent subsystem. HiGHS's own answer can be empty or wrong, so it only
 * narrows the search: every bound that stays has been tried without.
 */
final class HighsIis {
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final int ROW_PRIORITY_STRATEGY = 1;

  /** The same in the bit map of HiGHS 1.13 and later: from the LP (2), and irreducible (4). */
  private static final int ROW_PRIORITY_BITS = 6;

  private final HighsRun run;
  private final Problem problem;
  private final int columnCount;

  /** The lower bound of item {@code i} is bit {@code 2i}, its upper bound the next. */
  private final BitSet members = new BitSet();

  /** The columns and then the rows. */
  private final int itemCount;

  HighsIis(HighsRun run, Problem given) {
    this.run = run;
    columnCount = given.columns().count();
    itemCount = columnCount + given.rows().count();
    Problem base = given;
    if (columnCount == 0) {
      // HiGHS checks no row of a problem without columns, so it gets one that is in none.
      ProblemExtender spare = new ProblemExtender(given);
      spare.addColumn(Columns.CONTINUOUS, 0, 0);
      base = spare.build();
    }

    problem =
        new Problem(
            Objective.none(base.columns().count()),
            base.columns().withBinaryBounds(),
            base.rows(),
            base.matrix(),
            Extensions.NONE);
  }

  Outcome compute() {
    BitSet suspects;
    try (HighsInstance highs = run.open(problem, SparseVectors.NONE, ProblemKind.LP, run)) {
      SolveStatus status = run.solve(highs);
      if (status == SolveStatus.OPTIMAL) {
        return explainFeasibleRelaxation();
      } else if (status != SolveStatus.INFEASIBLE) {
        return run.withoutResult(status);
      }
      highs.set(
          "iis_strategy", HighsApi.isAtLeast("1.13") ? ROW_PRIORITY_BITS : ROW_PRIORITY_STRATEGY);
      suspects = columnCount == 0 ? new BitSet() : highs.suspects();
    }
    try (HighsInstance highs =
        run.open(problem, SparseVectors.NONE, ProblemKind.LP, run.quietly())) {
      highs.set("output_flag", false);
      choose(highs, suspects::get);
      if (run.solve(highs) != SolveStatus.INFEASIBLE) {
        choose(highs, item -> true);
      }
      boolean quick = HighsParameter.IIS_METHOD.in(run.parameters()) == 1;
      return outcome(quick ? SolveStatus.UNFINISHED : reduce(highs));
    }
  }

  private Outcome explainFeasibleRelaxation() {
    SolveStatus status = SolveStatus.OPTIMAL;
    if (problem.isMip()) {
      try (HighsInstance highs = run.open(problem, SparseVectors.NONE, ProblemKind.MIP, run)) {
        status = run.solve(highs);
      }
    }
    return switch (status) {
      case OPTIMAL -> throw Solver.feasibleHasNoIis();
      case INFEASIBLE, INF_OR_UNB ->
          throw HighsLimits.unsupported("an IIS of a model that only integrality makes infeasible");
      default -> run.withoutResult(status);
    };
  }

  private void choose(HighsInstance highs, IntPredicate chosen) {
    for (int item = 0; item < itemCount; item++) {
      members.set(2 * item, chosen.test(item) && lower(item) > -HighsLimits.INFINITY);
      members.set(2 * item + 1, chosen.test(item) && upper(item) < HighsLimits.INFINITY);
      apply(highs, item);
    }
  }

  /** Drops each bound that the rest is infeasible without. OPTIMAL means that none is spare. */
  private SolveStatus reduce(HighsInstance highs) {
    SolveStatus result = SolveStatus.OPTIMAL;
    // Rows go first, since fewer rows explain more than fewer bounds do.
    for (int bit = members.length() - 1; bit >= 0; bit = members.previousSetBit(bit - 1)) {
      members.clear(bit);
      apply(highs, bit / 2);
      SolveStatus status = run.solve(highs);
      if (status != SolveStatus.INFEASIBLE) {
        members.set(bit);
        apply(highs, bit / 2);
      }
      if (status == SolveStatus.INTERRUPTED || status == SolveStatus.TIMEOUT) {
        return status;
      } else if (status != SolveStatus.INFEASIBLE && status != SolveStatus.OPTIMAL) {
        result = SolveStatus.UNFINISHED;
      }
    }
    // If HiGHS now lets all members hold within its tolerances, no test above could show one spare.
    return result == SolveStatus.OPTIMAL && run.solve(highs) != SolveStatus.INFEASIBLE
        ? SolveStatus.UNFINISHED
        : result;
  }

  private void apply(HighsInstance highs, int item) {
    double lower = members.get(2 * item) ? lower(item) : -INFINITY;
    double upper = members.get(2 * item + 1) ? upper(item) : INFINITY;
    if (item < columnCount) {
      highs.setColumnBounds(item, lower, upper);
    } else {
      highs.setRowBounds(item - columnCount, lower, upper);
    }
  }

  private double lower(int item) {
    return item < columnCount
        ? problem.columns().lower().get(item)
        : problem.rows().lower().get(item - columnCount);
  }

  private double upper(int item) {
    return item < columnCount
        ? problem.columns().upper().get(item)
        : problem.rows().upper().get(item - columnCount);
  }

  private Outcome outcome(SolveStatus reduction) {
    // With integrality, which the search left out, a smaller set may be infeasible too.
    boolean minimal = reduction == SolveStatus.OPTIMAL && !problem.isMip();
    boolean stopped = reduction == SolveStatus.INTERRUPTED || reduction == SolveStatus.TIMEOUT;
    return new Outcome(
        run.summary(
            stopped ? reduction : SolveStatus.INFEASIBLE,
            Double.NaN,
            Double.NaN,
            Map.of("HasIIS", 1.0, "IsMinIIS", minimal ? 1.0 : 0.0)),
        new Bundle.Builder()
            .put(Section.IIS_COLUMN_LOWER, flags(0, columnCount, 0))
            .put(Section.IIS_COLUMN_UPPER, flags(0, columnCount, 1))
            .put(Section.IIS_ROW_LOWER, flags(columnCount, itemCount, 0))
            .put(Section.IIS_ROW_UPPER, flags(columnCount, itemCount, 1))
            .build());
  }

  private ByteBuffer flags(int from, int to, int side) {
    ByteBuffer flags = ByteBuffer.allocate(to - from);
    for (int item = from; item < to; item++) {
      flags.put((byte) (members.get(2 * item + side) ? 1 : 0));
    }
    return flags.flip();
  }
}
