package coptcluster.server.enumeration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import coptcluster.engine.Engine;
import coptcluster.engine.copt.CoptFolder;
import coptcluster.engine.copt.CoptFolderLoader;
import coptcluster.engine.copt.CoptLicense;
import coptcluster.engine.copt.CoptTrial;
import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.server.worker.FreeEngines;
import coptcluster.server.worker.WorkerPool;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compares each engine with exact enumeration. It runs in workers, since a solver crashes or hangs
 * on some of the problems. {@code -Drandom.models=N} sets how many there are.
 */
@Timeout(value = 3, unit = TimeUnit.HOURS)
class RandomMipsTest {
  private static final long FIRST_SEED = Long.getLong("random.first", 0);
  private static final int MODELS = Integer.getInteger("random.models", 1000);

  /**
   * Each takes milliseconds, unless it is one that a search never ends on. A busy machine must not
   * cut a second search short.
   */
  private static final Parameters EXACT =
      Parameters.of(
          Map.of(
              "RelGap", 0.0, "Threads", 1.0, "Logging", 0.0, "TimeLimit", 6.0, "ConfirmTime", 4.0));

  @TempDir Path folder;
  private WorkerPool pool;

  @BeforeEach
  void start() {
    pool = new WorkerPool(new Spool(folder, Runnable::run), folder, Duration.ofSeconds(2));
    FreeEngines.addPeers(pool);
  }

  @AfterEach
  void stop() {
    pool.close();
  }

  @Test
  void highs() {
    assertNeverWrong(FreeEngines.highs(pool), false);
  }

  @Test
  void scip() {
    assertNeverWrong(FreeEngines.scip(pool), true);
  }

  @Test
  void copt() throws IOException, InterruptedException {
    assertNeverWrong(newestCopt(), true);
  }

  /**
   * On the first two SCIP's solution misses a large bound or a row by its relative tolerance. The
   * others are unbounded only where an indicator is on, and SCIP calls the other branch optimal.
   */
  @ParameterizedTest
  @ValueSource(longs = {15592, 18101, 18214, 18840})
  void catchesScipsRareMistakes(long seed) {
    Tally tally = tally(FreeEngines.scip(pool), true, LongStream.of(seed));

    assertThat(tally.wrong).isEmpty();
    assertThat(tally.unanswered).isEmpty();
  }

  /** Without its bound of -2147483647 this one is unbounded, and HiGHS calls it optimal. */
  @Test
  void noticesAHugeBoundThatAloneEndsARay() {
    Summary answer = solve(FreeEngines.highs(pool), RandomMips.make(79258, false));

    assertThat(answer.status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(answer.figures().objective()).isCloseTo(-15_032_385_550.0, within(1.0));
  }

  /** COPT 8.0.4 ends the search of this one with an internal error, after some solutions. */
  @Test
  void aSearchThatBreaksDownIsFinishedInAnotherWay() throws IOException, InterruptedException {
    Summary answer = solve(newestCopt(), RandomMips.make(5991, true));

    assertThat(answer.status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(answer.figures().objective()).isCloseTo(-37.25, within(1e-4));
  }

  private Engine newestCopt() throws IOException, InterruptedException {
    CoptFolder copy =
        CoptFolder.create(folder, CoptLibraries.newestReal(), new CoptLicense.Unconfigured());
    CoptTrial.Passed trial = CoptTrial.run(copy);
    Map<String, String> settings = CoptFolderLoader.settings(copy);
    return pool.engine(
        trial.version(), CoptFolderLoader.class, settings, false, trial.parameters());
  }

  private static Tally tally(Engine engine, boolean extended, LongStream seeds) {
    Tally tally = new Tally();
    for (long seed : seeds.toArray()) {
      Problem problem = RandomMips.make(seed, extended);
      tally.add(
          seed,
          problem.objective().direction(),
          Enumeration.minimum(problem),
          solve(engine, problem));
    }
    return tally;
  }

  private static void assertNeverWrong(Engine engine, boolean extended) {
    Tally tally = tally(engine, extended, LongStream.range(FIRST_SEED, FIRST_SEED + MODELS));
    System.out.println(engine.version() + ", " + MODELS + " models: " + tally);

    assertThat(tally.wrong).as("the seeds with a wrong answer").isEmpty();
    assertThat(tally.unanswered).as("the seeds with no verdict").hasSizeLessThan(3 + MODELS / 500);
  }

  private static Summary solve(Engine engine, Problem problem) {
    Task task = Task.of(Action.SOLVE, ProblemPacking.pack(problem, Hints.NONE), EXACT);
    try (Outcome outcome = engine.run(task, Monitor.NONE, new StopSignal())) {
      return outcome.summary();
    } catch (Refusal failure) {
      System.out.println(failure.getMessage().lines().findFirst().orElseThrow());
      return Summary.of(SolveStatus.UNFINISHED, new Progress(0, Double.NaN, Double.NaN));
    }
  }

  @Test
  void theEnumerationFindsOptimaThatAreKnown() {
    Map<String, Double> optima =
        Map.of(
            "presolve_wrong.lp",
            73.0,
            "fractional_bound_numerical.lp",
            -56.0,
            "fractional_bound_infeasible.lp",
            27.0);
    optima.forEach(
        (name, optimum) ->
            assertThat(
                    Enumeration.minimum(
                        ModelFiles.read(Prerequisites.verdicts().resolve(name)).problem()))
                .isEqualTo(optimum));
  }
}
