package coptcluster.engine.highs;

import coptcluster.engine.common.MipStarts;
import coptcluster.engine.highs.HighsOptions.ProblemKind;
import coptcluster.model.Problem;
import coptcluster.model.SparseVectors;
import coptcluster.model.packed.Section;
import java.nio.DoubleBuffer;
import java.util.Optional;

/**
 * Chooses among MIP starts, since HiGHS takes only one. Partial ones are completed here too: while
 * HiGHS does that itself, it reports the bounds of the restricted problem as the real one's.
 */
final class HighsStarts {
  private HighsStarts() {}

  static Optional<double[]> best(HighsRun run, Problem problem, SparseVectors starts) {
    return MipStarts.best(run, problem, starts, (fixed, nodes) -> complete(run, fixed, nodes));
  }

  private static Optional<DoubleBuffer> complete(HighsRun run, Problem fixed, int nodes) {
    try (HighsInstance highs =
        run.open(fixed, SparseVectors.NONE, ProblemKind.MIP, run.quietly())) {
      highs.set("mip_max_nodes", nodes);
      run.solve(highs);
      return highs.hasSolution()
          ? Optional.of(highs.solution(false, false).get(Section.VALUES))
          : Optional.empty();
    }
  }
}
