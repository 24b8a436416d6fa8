package coptcluster.engine.verdict;
import org.junit.jupiter.api.Test;
import coptcluster.engine.Solver;
import coptcluster.engine.scip.ScipSolver;
import coptcluster.model.Problem;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import coptcluster.model.format.ModelFiles;
import java.util.Map;
import java.util.List;
import java.io.IOException;
import coptcluster.engine.highs.HighsSolver;
import coptcluster.engine.copt.CoptSolver;
import coptcluster.engine.copt.CoptLicense;
import coptcluster.testing.CoptLibraries;
import coptcluster.engine.copt.CoptFolder;

import static org.assertj.core.api.Assertions.assertThat;
import org.junit.jupiter.api.io.TempDir;
/** Compares each engine with exact enumeration. {@code -Dverdicts.models=N} sets how many times. */
class RandomMipsTest {
  private static final int MODELS = Integer.getInteger("verdicts.models", 1000);
  private static final Solver HIGHS = new HighsSolver(Path.of("target"));
  private static final Solver SCIP = new ScipSolver(Path.of("target"));

  @Test
  void highs() {
    assertNeverWrong(new Survey(HIGHS, List.of(SCIP)), false);
  }

  @Test
  void scip() {
    assertNeverWrong(new Survey(SCIP, List.of(HIGHS)), true);
  }

  @Test
  void copt(@TempDir Path copies) throws IOException {
    CoptFolder folder = CoptFolder.create(copies, CoptLibraries.newestReal(), new CoptLicense.Unconfigured());
    try (CoptSolver copt = new CoptSolver(folder)) {
      assertNeverWrong(new Survey(copt, List.of(SCIP, HIGHS)), true);
    }
  }

  private static void assertNeverWrong(Survey survey, boolean extended) {
    for (long seed = 0; seed < MODELS; seed++) {
      Problem problem = RandomMips.make(seed, extended);
      survey.solve(seed, problem, Enumeration.minimum(problem));
    }
    System.out.println(survey);

    assertThat(survey.checked.wrong).as("the seeds with a wrong answer").isEmpty();
    assertThat(survey.checked.unanswered).as("the seeds with no verdict").hasSizeLessThan(2 + MODELS / 500);
  }

  @Test
  void theEnumerationFindsOptimaThatAreKnown() {
    Map<String, Double> optima = Map.of("presolve_wrong.lp", 73.0, "fractional_bound_numerical.lp", -56.0, "fractional_bound_infeasible.lp", 27.0);
    optima.forEach(
        (name, optimum) ->
            assertThat(Enumeration.minimum(ModelFiles.read(Prerequisites.verdicts().resolve(name)).problem()))
                .isEqualTo(optimum));
  }
}
