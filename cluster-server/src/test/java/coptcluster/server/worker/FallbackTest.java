package coptcluster.server.worker;

import static coptcluster.testing.DenseProblem.bytes;
import static coptcluster.testing.DenseProblem.ints;
import static coptcluster.testing.DenseProblem.vectors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import coptcluster.engine.Engine;
import coptcluster.engine.scip.ScipSolver;
import coptcluster.model.Action;
import coptcluster.model.Basis;
import coptcluster.model.Buffers;
import coptcluster.model.Cones;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Penalties;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.SosSets;
import coptcluster.model.SparseVectors;
import coptcluster.model.Summary;
import coptcluster.model.packed.Section;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.Task;
import coptcluster.testing.DenseProblem;
import coptcluster.testing.SampleProblems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a session gets that names no engine, on a node without COPT. */
class FallbackTest extends EngineFixture {
  private static final String SCIP = ScipSolver.VERSION.toString();

  private WorkerPool pool;

  @BeforeAll
  void start(@TempDir Path folder) {
    pool = new WorkerPool(new Spool(folder, Runnable::run), folder, Duration.ofSeconds(10));
    FreeEngines.addPeers(pool);
  }

  @AfterAll
  void stop() {
    pool.close();
  }

  @Override
  protected Engine engine() {
    return FreeEngines.highs(pool).withFallback();
  }

  @Override
  protected Set<Feature> features() {
    return Set.of();
  }

  private static DenseProblem box() {
    return DenseProblem.maximize().column('C', 3, 0, 10).column('C', 4, 0, 10);
  }

  private static Problem withSos() {
    return box().with(new SosSets(bytes(1), vectors(new double[] {1, 2}))).build();
  }

  private void assertScipFinds(Problem problem, double optimum) {
    SolveRecord solved = run(task(problem));
    assertThat(solved.status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(solved.objective()).isCloseTo(optimum, within(1e-4));
    assertThat(solved.summary().engine()).isEqualTo(SCIP);
  }

  @Test
  void eachModelGoesToHighsIfItCanAndElseToScip() {
    Cones cone = new Cones(bytes(Cones.QUADRATIC), ints(0, 3), ints(2, 0, 1));

    assertScipFinds(withSos(), 40);
    assertScipFinds(box().column('C', 0, 0, 5).with(cone).build(), 25);
    assertScipFinds(DenseProblem.minimize().column('I', -2.8, 0, 9).term(1, 0, 0).build(), -1.8);
    assertScipFinds(DenseProblem.maximize().column('C', 0, -3, 2).term(1, 0, 0).build(), 9);
    assertThat(assertOptimum(SampleProblems.smallMip(), 20).summary().engine())
        .startsWith("highs:");
  }

  @Test
  void theLogSaysWhyUnlessItIsOff() {
    assertThat(run(task(withSos())).log)
        .contains("HiGHS does not support SOS constraints, so the job goes to " + SCIP);
    assertThat(run(task(withSos()).withParameters(EXACT.with("Logging", 0))).log).isEmpty();
  }

  @Test
  void scipExplainsAConflictThatOnlyIntegralityCauses() {
    Problem odd = DenseProblem.minimize().column('I', 1, 0, 9).row(1, 1, 2).build();

    SolveRecord iis = run(task(Action.COMPUTE_IIS, odd, Hints.NONE, EXACT));

    assertThat(iis.summary().engine()).isEqualTo(SCIP);
    assertThat(iis.bytes(Section.IIS_ROW_LOWER)).containsExactly(1);
  }

  @Test
  void aRelaxationFallsBackToo() {
    Problem conflict =
        box().row(15, 15, 1, 1).with(new SosSets(bytes(1), vectors(new double[] {1, 2}))).build();
    Penalties rows =
        new Penalties(
            Buffers.NO_DOUBLES,
            Buffers.NO_DOUBLES,
            DenseProblem.doubles(1),
            DenseProblem.doubles(1));
    Hints hints = new Hints(SparseVectors.NONE, Basis.NONE, rows);

    Summary relaxed = run(task(Action.FEAS_RELAX, conflict, hints, EXACT)).summary();

    assertThat(relaxed.engine()).isEqualTo(SCIP);
    assertThat(relaxed.attributes().get("FeasRelaxObj")).isCloseTo(5, CLOSE);
  }

  @Test
  void aParameterThatOnlyScipHasSendsTheModelThere() {
    Parameters parameters = EXACT.with("CutLevel", 0).with(Parameters.MEM_LIMIT, 500);

    assertThat(engine().parameter("cutlevel")).isPresent();
    assertThat(FreeEngines.highs(pool).parameter("cutlevel")).isEmpty();
    assertThat(run(task(SampleProblems.smallMip()).withParameters(parameters)).summary().engine())
        .isEqualTo(SCIP);
  }

  @Test
  void whatNoEngineTakesIsRefusedOnce() {
    Task mip = task(SampleProblems.smallMip());

    assertRefused(
        task(Action.TUNE, SampleProblems.smallMip(), Hints.NONE, EXACT),
        ErrorCode.UNSUPPORTED,
        "HiGHS does not support tuning, and SCIP does not support tuning; use a COPT engine");
    assertRefused(mip.withParameters(EXACT.with("CutLevl", 1)), ErrorCode.INVALID, "CutLevel?");
    assertRefused(mip.withParameters(EXACT.with("CutLevel", 9)), ErrorCode.INVALID, "-1 to 3");
  }

  @Test
  void anEngineThatWasNamedPassesNothingOn() {
    assertThatThrownBy(() -> new SolveRecord().run(FreeEngines.highs(pool), task(withSos())))
        .hasMessageContainingAll("SOS", "scip", "COPT");
  }

  @Test
  void scipAsTheDefaultKeepsWhatItCanTake() {
    Task task =
        task(SampleProblems.smallMip())
            .withParameters(EXACT.with(Parameters.CONFIRM_TIME.name(), 2));

    SolveRecord solved = new SolveRecord().run(FreeEngines.scip(pool).withFallback(), task);

    assertThat(solved.objective()).isCloseTo(20, CLOSE);
    assertThat(solved.summary().engine()).isEqualTo(SCIP);
  }
}
