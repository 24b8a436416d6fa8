package coptcluster.engine.verdict;

import coptcluster.model.Checked;
import coptcluster.model.Problem;
import coptcluster.model.Summary;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts how a solver's answers compare with the exact ones. */
final class Tally {
  final List<Long> wrong = new ArrayList<>();
  final List<Long> unanswered = new ArrayList<>();
  final Map<Checked, Integer> checked = new EnumMap<>(Checked.class);

  void add(long seed, Problem problem, double minimum, Summary answer) {
    double objective = problem.objective().direction() * answer.figures().objective();
    boolean right =
        switch (answer.status()) {
          case OPTIMAL -> Math.abs(objective - minimum) <= 1e-4 + 1e-6 * Math.abs(objective);
          case INFEASIBLE -> minimum == Double.POSITIVE_INFINITY;
          case UNBOUNDED -> minimum == Double.NEGATIVE_INFINITY;
          case INF_OR_UNB -> Double.isInfinite(minimum);
          default -> unanswered.add(seed);
        };
    if (!right) {
      wrong.add(seed);
    }
    checked.merge(answer.checked(), 1, Integer::sum);
  }

  @Override
  public String toString() {
    return wrong.size() + " wrong, " + unanswered.size() + " without a verdict";
  }
}
