package coptcluster.engine.highs;

import coptcluster.engine.common.ElasticRelaxation;
import coptcluster.model.Hints;
import coptcluster.model.Penalties;
import coptcluster.model.Problem;
import coptcluster.model.run.Monitor;

/** HiGHS has a call for this, but that cannot price the two sides of a row apart. */
final class HighsRelaxation extends ElasticRelaxation {
  HighsRelaxation(HighsRun run, Problem problem, Penalties penalties) {
    super(
        run,
        problem,
        penalties,
        elastic -> new HighsSolve(run, elastic, true).solve(Hints.NONE, Monitor.NONE));
  }
}
