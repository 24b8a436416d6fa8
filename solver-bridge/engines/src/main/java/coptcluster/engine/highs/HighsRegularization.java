package coptcluster.engine.highs;

import coptcluster.model.Buffers;
import coptcluster.model.Objective;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SparseVectors;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * HiGHS's QP solver adds a small regularization to the diagonal of Q. With it, large values pull
 * the optimum towards zero; without it the solver fails more often. Given a point to start from,
 * the costs are shifted so that the pull is towards that point instead.
 */
final class HighsRegularization {
  /** A parameter that only the server sets. */
  static final String PARAMETER = "Regularization";

  static final double USUAL = 1e-7;

  private HighsRegularization() {}

  /** Each starts from the best point before it, so the usual size is worth a second try. */
  static List<Parameters> otherWays() {
    return DoubleStream.of(USUAL, 0.9 * USUAL, 1e-10, 1e-13, 0)
        .mapToObj(size -> Parameters.NONE.with(PARAMETER, size))
        .toList();
  }

  /** The problem to solve with this regularization, of which only the costs may differ. */
  static Problem centred(Problem problem, SparseVectors starts, double regularization) {
    if (starts.count() == 0) {
      return problem;
    }
    Objective objective = problem.objective();
    DoubleBuffer costs = Buffers.copy(objective.costs());
    for (int entry = starts.start(0); entry < starts.end(0); entry++) {
      int column = starts.indices().get(entry);
      double pull = objective.direction() * regularization * starts.values().get(entry);
      costs.put(column, costs.get(column) - pull);
    }
    return problem.withObjective(
        new Objective(objective.maximize(), objective.constant(), costs, objective.quadratic()));
  }
}
