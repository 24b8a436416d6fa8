package coptcluster.server.worker;

import static coptcluster.testing.DenseProblem.INFINITY;
import static coptcluster.testing.DenseProblem.doubles;
import static coptcluster.testing.DenseProblem.ints;
import static coptcluster.testing.DenseProblem.vectors;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import coptcluster.model.Action;
import coptcluster.model.Basis;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Extensions;
import coptcluster.model.Hints;
import coptcluster.model.Objective;
import coptcluster.model.Parameters;
import coptcluster.model.Penalties;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.server.engines.ParameterList;
import coptcluster.testing.DenseProblem;
import coptcluster.testing.SampleProblems;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What every engine does, wherever it runs: a subclass names the engine and its features. Here is
 * how a run behaves, and the answers are in {@link AnswerContract}, {@link RequestContract} and
 * {@link CallbackContract}.
 */
public abstract class EngineContract extends CallbackContract {
  private static final Problem ENDLESS = SampleProblems.endlessMip();

  @Test
  void anInterruptBeforeASolveIsNotLost() {
    SolveRecord record = new SolveRecord();
    record.stop.raise(StopReason.by("test"));
    assertThat(record.run(engine(), task(ENDLESS)).status()).isEqualTo(SolveStatus.INTERRUPTED);
  }

  @Test
  void anInterruptDuringASolveKeepsTheBestSolution() {
    SolveRecord record = new SolveRecord();
    CompletableFuture<?> solve =
        CompletableFuture.runAsync(() -> record.run(engine(), task(ENDLESS)));
    await().atMost(60, SECONDS).until(() -> record.incumbents.size() > 1 && !record.log.isEmpty());
    record.stop.raise(StopReason.by("test"));
    solve.join();

    assertThat(record.status()).isEqualTo(SolveStatus.INTERRUPTED);
    assertSolves(ENDLESS, record.arrays(), record.objective());
    List<Double> objectives = record.incumbents.stream().map(Progress::objective).toList();
    assertThat(objectives).isSortedAccordingTo(Comparator.reverseOrder()).doesNotHaveDuplicates();
    assertThat(record.objective()).isLessThan(Collections.min(objectives) + 1e-6);
    for (int i = 0; i < objectives.size(); i++) {
      assertSolves(ENDLESS, record.incumbentArrays.get(i), objectives.get(i));
    }
    assertOptimum(SampleProblems.smallMip(), 20);
  }

  @ParameterizedTest
  @EnumSource(names = {"MINIMIZE", "MAXIMIZE"})
  void incumbentsAndTheResultSayWhichWayIsBetter(Direction direction) {
    SolveRecord record =
        new SolveRecord()
            .onIncumbent(self -> self.stop.raise(StopReason.by("test")))
            .run(engine(), task(endless(direction)));

    assertThat(record.summary().hasSolution()).isTrue();
    assertThat(record.directions()).hasSizeGreaterThan(1).containsOnly(direction);
  }

  /** The same search in either direction. */
  private static Problem endless(Direction direction) {
    double[] costs = new double[ENDLESS.columns().count()];
    Arrays.setAll(costs, column -> direction.sign() * ENDLESS.objective().costs().get(column));
    Objective objective =
        new Objective(direction == Direction.MAXIMIZE, 0, doubles(costs), QuadraticTerms.NONE);
    return new Problem(
        objective, ENDLESS.columns(), ENDLESS.rows(), ENDLESS.matrix(), Extensions.NONE);
  }

  @Test
  void anInterruptAfterASolveTouchesNoOther() {
    SolveRecord earlier = run(task(SampleProblems.smallMip()));
    SolveRecord later =
        new SolveRecord().onIncumbent(record -> earlier.stop.force(StopReason.by("too late")));
    Task limited = task(ENDLESS).withParameters(EXACT.with("NodeLimit", 20));
    assertThat(later.run(engine(), limited).status()).isEqualTo(SolveStatus.NODELIMIT);
    assertThat(earlier.stop.isRaised()).isTrue();
  }

  @Test
  void stopsAtTheTimeLimitWithProgressAndAPool() {
    SolveRecord record = run(task(ENDLESS).withParameters(EXACT.with("timelimit", 1.5)));
    assertThat(record.status()).isEqualTo(SolveStatus.TIMEOUT);
    assertThat(record.progress).isNotEmpty();
    assertThat(record.summary().figures().bound()).isLessThan(record.objective());
    double[] objectives = record.doubles(Section.POOL_OBJECTIVES);
    assertThat(Arrays.stream(objectives).min().orElseThrow()).isCloseTo(record.objective(), CLOSE);
    int columns = ENDLESS.columns().count();
    for (int i = 0; i < objectives.length; i++) {
      DoubleBuffer values = record.arrays().get(Section.POOL_VALUES).slice(i * columns, columns);
      assertSolves(
          ENDLESS, new Bundle.Builder().put(Section.VALUES, values).build(), objectives[i]);
    }
  }

  @Test
  void logsWholeLinesUnlessToldNotTo() {
    Task task = task(SampleProblems.smallLp());
    assertThat(run(task).log).isNotEmpty().noneMatch(line -> line.contains("\n"));
    assertThat(run(task.withParameters(EXACT.with("Logging", 0))).log).isEmpty();
  }

  @Test
  void describesParametersAndRefusesBadOnesByName() {
    assertThat(engine().parameter("relgap").orElseThrow().name()).isEqualTo("RelGap");
    assertThat(engine().parameter("Threads").orElseThrow().integer()).isTrue();
    assertThat(engine().parameter("MultiObjTimeLimit")).isPresent();
    assertThat(engine().parameter("Colour")).isEmpty();
    Task task = task(SampleProblems.smallLp());
    assertRefused(
        task.withParameters(EXACT.with("TimeLimt", 1)), ErrorCode.INVALID, "mean TimeLimit");
    assertRefused(task.withParameters(EXACT.with("Threads", 1.5)), ErrorCode.INVALID, "Threads");
    assertRefused(task.withParameters(EXACT.with("TimeLimit", -1)), ErrorCode.INVALID, "TimeLimit");
    assertRefused(
        task.withParameters(EXACT.with("FeasTol", Double.NaN)), ErrorCode.INVALID, "FeasTol");
  }

  @Test
  void takesEveryParameterThatIsListedForIt() {
    Parameters all = Parameters.NONE;
    for (ParameterList.Entry entry : ParameterList.of(engine()).parameters()) {
      all = all.with(entry.info().name(), entry.info().defaultValue());
    }

    assertThat(all.asMap()).containsKeys("TimeLimit", "RelGap", "ConfirmTime", "RandSeed");
    assertThat(run(task(SampleProblems.smallMip()).withParameters(all)).status())
        .isEqualTo(SolveStatus.OPTIMAL);
  }

  @Test
  void checksWhatDirectsRacesAndTuningButKeepsItFromTheSolver() {
    Task task = task(SampleProblems.smallMip());
    Parameters directing =
        EXACT.with("race", 4).with("RaceEngines", 6).with("TuneMode", 1).with("TuneTokens", 2);

    assertThat(run(task.withParameters(directing)).status()).isEqualTo(SolveStatus.OPTIMAL);
    assertRefused(task.withParameters(EXACT.with("Race", 0)), ErrorCode.INVALID, "from 1 to 64");
  }

  @Test
  void refusesBadArraysBeforeNativeCodeSeesThem() {
    Problem good = SampleProblems.smallMip();
    SparseVectors matrix = new SparseVectors(ints(0, 1, 2), ints(0, 1 << 30), doubles(1, 1));
    Problem bad =
        new Problem(good.objective(), good.columns(), good.rows(), matrix, Extensions.NONE);
    assertRefused(task(bad), ErrorCode.INVALID, "column [#1] names row 1073741824");
    Task file = new Task(Action.SOLVE, Bundle.EMPTY, "/../x.bin", EXACT, null, List.of());
    assertRefused(file, ErrorCode.UNSUPPORTED, ".cbf");
    assertOptimum(good, 20);
  }

  @Test
  void startsFromTheBasisOfAnEarlierAndSmallerProblem() {
    Parameters simplex = EXACT.with("Presolve", 0).with("LpMethod", 1);
    Problem grown =
        DenseProblem.maximize()
            .column('C', 3, 0, INFINITY)
            .column('C', 5, 0, INFINITY)
            .column('C', -1, 0, INFINITY)
            .row(-INFINITY, 4, 1, 0, 1)
            .row(-INFINITY, 12, 0, 2, 1)
            .row(-INFINITY, 18, 3, 2, 1)
            .row(-INFINITY, 99, 1, 1, 1)
            .build();
    Task cold = task(grown).withParameters(simplex);
    SolveRecord warm = run(cold.withStart(run(task(SampleProblems.smallLp())).arrays()));
    assertThat(warm.objective()).isCloseTo(36, CLOSE);
    assertThat(warm.summary().attributes().get("SimplexIter")).isZero();
    assertThat(run(cold).summary().attributes().get("SimplexIter")).isPositive();
  }

  @Test
  void usesTheBestMipStartAndCompletesAPartialOne() {
    // Only a start can lead to the one point at which all these rows balance.
    double[] planted = new double[60];
    Random random = new Random(2);
    Arrays.setAll(planted, column -> random.nextInt(2));
    DenseProblem split = DenseProblem.minimize();
    Arrays.stream(planted).forEach(value -> split.column('B', 0, 0, 1));
    split.column('C', 1, 0, INFINITY);
    for (int row = 0; row < 8; row++) {
      double[] values = random.ints(61, 0, 100).asDoubleStream().toArray();
      double sum = IntStream.range(0, 60).mapToDouble(i -> values[i] * planted[i]).sum();
      values[60] = 1;
      split.row(sum, INFINITY, values.clone());
      values[60] = -1;
      split.row(-INFINITY, sum, values);
    }
    IntBuffer columns = ints(IntStream.range(0, 120).map(entry -> entry % 60).toArray());
    double[] values = new double[120];
    System.arraycopy(planted, 0, values, 60, 60);
    SparseVectors starts = new SparseVectors(ints(0, 60, 120), columns, doubles(values));
    Parameters brief = EXACT.with("NodeLimit", 1).with("MipStartMode", 2);
    Hints hints = new Hints(starts, Basis.NONE, Penalties.NONE);

    SolveRecord started = run(task(Action.SOLVE, split.build(), hints, brief));
    Task plain = task(split.build()).withParameters(brief);
    assertThat(started.objective()).isCloseTo(0, CLOSE);
    assertThat(run(plain.withStart(started.arrays())).objective()).isCloseTo(0, CLOSE);
    assertThat(run(plain).objective()).isGreaterThan(0.5);
  }

  @Test
  void anInfeasibleMipStartDoesNoHarm() {
    Hints hints = new Hints(vectors(new double[] {50, 50}), Basis.NONE, Penalties.NONE);
    assertThat(run(task(Action.SOLVE, SampleProblems.smallMip(), hints, EXACT)).objective())
        .isCloseTo(20, CLOSE);
  }

  @Test
  void tunesOrRefusesTo() {
    Task task = task(Action.TUNE, SampleProblems.smallMip(), Hints.NONE, EXACT);
    if (hasOrRefuses(Feature.TUNING, task)) {
      assertThat(run(task.withParameters(EXACT.with("TuneTimeLimit", 1))).log).isNotEmpty();
    }
  }

  @Test
  void runsSeveralSolvesAtOnce() {
    List<CompletableFuture<Void>> solves = new ArrayList<>();
    for (int size = 1; size <= 3; size++) {
      Problem problem = SampleProblems.wideLp(size);
      Runnable many =
          () -> IntStream.range(0, 20).forEach(i -> assertOptimum(problem, problem.rows().count()));
      solves.add(CompletableFuture.runAsync(many, action -> new Thread(action).start()));
    }
    solves.forEach(CompletableFuture::join);
  }
}
