package coptcluster.server.tuning;

import static coptcluster.server.tuning.FakeCluster.subjects;
import static coptcluster.server.tuning.TestEngine.has;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import coptcluster.model.Checked;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.protocol.Wire.TuningReport;
import coptcluster.protocol.Wire.TuningRow;
import coptcluster.protocol.Wire.TuningVerdict;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.compound.Strategy;
import coptcluster.server.compound.Subject;
import coptcluster.server.tuning.FakeCluster.Node;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class TuningTest {
  private static final Parameters PLANTED = Parameters.NONE.with("Presolve", 3);
  private static final CompoundState FRESH = CompoundState.getDefaultInstance();
  private static final List<Subject> TEN_MINUTES = subjects(Map.of("TuneTimeLimit", 600.0), "a");

  private static Function<Task, Summary> exactly(ToDoubleFunction<Task> seconds) {
    return TestEngine.timed(seconds, TestEngine.NONE, 0);
  }

  private static Function<Task, Summary> planted() {
    return exactly(task -> has(task, "Presolve", 3) ? 0.5 : 2);
  }

  private static boolean isDefaults(Task task) {
    return Set.of("TimeLimit", "RandSeed").containsAll(task.parameters().asMap().keySet());
  }

  private static double limit(Task task) {
    return task.parameters().get("TimeLimit").orElseThrow();
  }

  @Test
  void aGoodSettingIsConfirmedOnSeedsThatTheSearchNeverSaw() {
    FakeCluster cluster = new FakeCluster(planted(), 1);
    Tuning tuning = new Tuning(TEN_MINUTES, FRESH, cluster);
    cluster.runUntil(tuning, () -> cluster.log.stream().anyMatch(l -> l.startsWith("Comparing")));
    int searched = cluster.tasks.size() - 1;
    Summary summary = cluster.finish(tuning);

    List<Double> seeds =
        cluster.tasks.stream()
            .map(task -> task.parameters().get("RandSeed").orElseThrow())
            .toList();
    assertThat(seeds.subList(searched, seeds.size()))
        .hasSize(16)
        .doesNotContainAnyElementsOf(seeds.subList(0, searched));
    assertThat(summary.status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(summary.tuned()).first().isEqualTo(PLANTED);
    assertThat(cluster.seconds()).as("it ends when nothing is left to try").isLessThan(500);
    assertThat(cluster.log)
        .anyMatch(line -> line.matches("\\* +0.5 s +75% +\\d+  Presolve=3  \\(confirmed\\)"))
        .last()
        .isEqualTo(
            "Presolve=3 has a gain of 75% on fresh seeds, where it won 8 of 8 pairs of trials."
                + " That is confirmed.");
  }

  @Test
  void changesThatHelpAreCombined() {
    ToDoubleFunction<Task> seconds =
        task -> (has(task, "Presolve", 3) ? 0.5 : 2) * (has(task, "CutLevel", 0) ? 0.7 : 1);
    assertThat(new FakeCluster(exactly(seconds), 2).tune(600).tuned().get(0))
        .isEqualTo(PLANTED.with("CutLevel", 0));
  }

  @Test
  void aGainThatIsSureButTinyIsNotWorthIt() {
    FakeCluster cluster = new FakeCluster(exactly(task -> has(task, "Presolve", 3) ? 0.97 : 1), 2);
    assertThat(cluster.tune(600).tuned()).containsExactly(Parameters.NONE);
    assertThat(cluster.report().getConclusion()).contains("noise");
  }

  @Test
  void aWinnerThatWasOnlyLuckyIsCalledNoise() {
    ToDoubleFunction<Task> seconds =
        task ->
            has(task, "Presolve", 3) && task.parameters().get("RandSeed").orElseThrow() < 20_000
                ? 0.5
                : 1;
    FakeCluster cluster = new FakeCluster(exactly(seconds), 2);
    assertThat(cluster.tune(600).tuned()).containsExactly(Parameters.NONE);
    assertThat(cluster.report().getVerdict()).isEqualTo(TuningVerdict.TUNING_VERDICT_NOISE);
    assertThat(cluster.report().getRows(0).getChosen()).isTrue();
    assertThat(cluster.report().getConclusion()).contains("within the noise", "defaults are kept");
  }

  @Test
  void hopelessSettingsAreStoppedEarlyAndShowNoGain() {
    ToDoubleFunction<Task> seconds =
        task -> has(task, "HeurLevel", 3) ? 1e6 : has(task, "CutLevel", 1) ? 0.2 : 2;
    FakeCluster cluster = new FakeCluster(exactly(seconds), 1);
    cluster.tune(600);
    assertThat(cluster.tasks.stream().filter(task -> has(task, "HeurLevel", 3)))
        .hasSize(1)
        .allMatch(task -> limit(task) < 1);
    assertThat(cluster.report().getRowsList())
        .filteredOn(row -> row.getStopped() > 0)
        .isNotEmpty()
        .noneMatch(row -> row.getGain() > 0);
  }

  @Test
  void whatTheUserSetStaysFixedAndOnlyTheSearchsPartIsHandedBack() {
    Map<String, Double> given =
        Map.of(
            "TuneTimeLimit", 600.0,
            "TuneTokens", 2.0,
            "cutlevel", 2.0,
            "RelGap", 0.01,
            "TimeLimit", 30.0,
            "RandSeed", 7.0,
            "Race", 4.0);
    FakeCluster cluster = new FakeCluster(planted(), 8);
    assertThat(cluster.tune(subjects(given, "a")).tuned().get(0))
        .isEqualTo(PLANTED.with("CutLevel", 2).with("RelGap", 0.01));
    assertThat(cluster.widest).isEqualTo(2);
    assertThat(cluster.tasks)
        .allMatch(task -> has(task, "CutLevel", 2) && has(task, "RelGap", 0.01))
        .allMatch(task -> limit(task) <= 30)
        .allMatch(task -> task.parameters().equals(task.parameters().forOneSolve()));
  }

  @Test
  void trialsAreOrdinaryRequestsThatStateTheirTime() {
    FakeCluster cluster = new FakeCluster(planted(), 32);
    cluster.tune(600);
    assertThat(cluster.widest).isGreaterThan(16);
    for (int trial = 0; trial < cluster.tasks.size(); trial++) {
      assertThat(cluster.wishes.get(trial).spare()).isFalse();
      assertThat(cluster.wishes.get(trial).seconds())
          .isGreaterThanOrEqualTo(limit(cluster.tasks.get(trial)));
    }
  }

  @Test
  void aSettingMustHelpTheFilesTogether() {
    ToDoubleFunction<Task> seconds =
        task -> {
          boolean first = task.fileName().equals("a");
          return (first ? 1 : 4)
              * (has(task, "CutLevel", 1) ? first ? 0.5 : 3 : 1)
              * (has(task, "Presolve", 3) && !first ? 0.4 : 1);
        };
    List<Subject> both = subjects(Map.of("TuneTimeLimit", 1200.0), "a", "b");
    assertThat(new FakeCluster(exactly(seconds), 3).tune(both).tuned().get(0)).isEqualTo(PLANTED);
  }

  @Test
  void unlikeNodesDoNotMakeOneSettingLookBetterThanAnother() {
    List<Node> nodes = List.of(new Node("slow", "scip", 4), Node.PLAIN, new Node("x", "scip", 0.3));
    FakeCluster cluster = new FakeCluster(exactly(task -> 1), nodes);
    assertThat(cluster.tune(600).tuned()).containsExactly(Parameters.NONE);
    assertThat(cluster.report().getRowsList().stream().skip(1))
        .hasSize(19)
        .allMatch(row -> Math.abs(row.getGain()) < 1e-9);
  }

  @Test
  void aNodeWithAnotherEngineGetsNoTrial() {
    FakeCluster cluster = new FakeCluster(planted(), List.of(Node.PLAIN, new Node("a", "copt", 1)));
    assertThat(cluster.tune(600).tuned().get(0)).isEqualTo(PLANTED);
    assertThat(cluster.widest).isEqualTo(1);
    assertThat(cluster.wishes).last().extracting(Strategy.Wish::engine).isEqualTo("scip");
  }

  @Test
  void aModelThatIsPassedToScipGetsScipsSettings() {
    Function<Task, Summary> engine =
        exactly(task -> has(task, "CutLevel", 0) ? 0.5 : 2).andThen(s -> s.withEngine("scip:10"));
    FakeCluster cluster = new FakeCluster(engine, List.of(new Node("plain", "highs", 1)));
    assertThat(cluster.tune(600).tuned().get(0)).isEqualTo(Parameters.NONE.with("CutLevel", 0));
  }

  @Test
  void quickSettingsThatFailOrAnswerWronglyAreDropped() {
    Function<Task, Summary> engine =
        task -> {
          Summary quick = TestEngine.optimal(0.1, TestEngine.OPTIMUM);
          if (has(task, "CutLevel", 0)) {
            throw new Refusal(ErrorCode.ENGINE_CRASHED, "the worker died; try again");
          } else if (has(task, "HeurLevel", 0)) {
            return TestEngine.optimal(0.1, 101);
          } else if (has(task, "HeurLevel", 1)) {
            return TestEngine.optimal(0.1, 99).withChecked(Checked.NOTHING);
          } else if (has(task, "Presolve", 0)) {
            return Summary.of(SolveStatus.INFEASIBLE, new Progress(0.1, Double.NaN, Double.NaN));
          } else if (has(task, "Scaling", 0)) {
            return quick.withStatus(SolveStatus.NUMERICAL);
          }
          return has(task, "DualPrice", 0) ? quick.withEngine("highs:1") : planted().apply(task);
        };
    FakeCluster cluster = new FakeCluster(engine, 1);
    assertThat(cluster.tune(600).tuned().get(0)).isEqualTo(PLANTED);
    assertThat(cluster.report().getRowsList().stream().map(TuningRow::getRemark))
        .hasSizeLessThanOrEqualTo(20)
        .contains(
            "dropped: the worker died",
            "dropped: its answer OPTIMAL with the objective 101 contradicts another trial",
            "dropped: its answer OPTIMAL with the objective 99 contradicts another trial",
            "dropped: its answer INFEASIBLE contradicts another trial",
            "dropped: it ended NUMERICAL",
            "dropped: highs had to answer for it");
  }

  @Test
  void aWinnerThatFailsOnAFreshSeedIsNotChosen() {
    Function<Task, Summary> engine =
        task ->
            has(task, "Presolve", 3) && task.parameters().get("RandSeed").orElseThrow() >= 20_000
                ? TestEngine.optimal(0.5, 101)
                : planted().apply(task);
    FakeCluster cluster = new FakeCluster(engine, 2);
    assertThat(cluster.tune(600).tuned()).containsExactly(Parameters.NONE);
    assertThat(cluster.log)
        .as("no setting that includes it is confirmed in its place")
        .filteredOn(line -> line.startsWith("Comparing"))
        .hasSize(1);
  }

  @Test
  void aFailureOfTheDefaultsFailsTheJob() {
    Function<Task, Summary> engine =
        task -> {
          if (task.fileName().equals("b.lp")) {
            throw new Refusal(ErrorCode.NONCONVEX, "it is not convex");
          }
          return planted().apply(task);
        };
    assertThatThrownBy(() -> new FakeCluster(engine, 2).tune(subjects(Map.of(), "a.lp", "b.lp")))
        .hasMessage("b.lp: it is not convex")
        .matches(thrown -> ((Refusal) thrown).code() == ErrorCode.NONCONVEX);
  }

  @Test
  void aLateCrashOfTheDefaultsIsTriedAgainAFewTimes() {
    assertThat(crashingLate(3).tune(600).tuned().get(0)).isEqualTo(PLANTED);
    assertThatThrownBy(() -> crashingLate(4).tune(600)).hasMessage("the worker died");
  }

  private static FakeCluster crashingLate(int times) {
    int[] crashes = {0};
    Function<Task, Summary> engine =
        task -> {
          if (isDefaults(task) && has(task, "RandSeed", 10_002) && crashes[0]++ < times) {
            throw new Refusal(ErrorCode.ENGINE_CRASHED, "the worker died");
          }
          return planted().apply(task);
        };
    return new FakeCluster(engine, 1);
  }

  @Test
  void anEngineWithoutSeedsIsTunedAndTheOutputSaysSo() {
    Function<Task, Summary> engine =
        task -> {
          if (task.parameters().get("RandSeed").isPresent()) {
            throw new Refusal(ErrorCode.UNSUPPORTED, "it has no parameter RandSeed");
          }
          return planted().apply(task);
        };
    FakeCluster cluster = new FakeCluster(engine, 4);
    assertThat(cluster.tune(600).tuned().get(0)).isEqualTo(PLANTED);
    assertThat(cluster.report().getConclusion()).contains("The seed does not change");
  }

  @Test
  void whereNothingFinishesTheGapCounts() {
    FakeCluster cluster =
        new FakeCluster(
            task -> TestEngine.endless(100, has(task, "Presolve", 3) ? 98 : 90, Direction.MINIMIZE),
            4);
    assertThat(cluster.tune(600).tuned().get(0)).isEqualTo(PLANTED);
    assertThat(cluster.seconds()).isLessThanOrEqualTo(600);
    assertThat(cluster.report().getMeasure()).isEqualTo(TuningMeasure.TUNING_MEASURE_GAP);
    assertThat(cluster.report().getRows(0).getScore()).isCloseTo(0.1, within(1e-9));
    assertThat(cluster.report().getRows(1).getScore()).isCloseTo(0.02, within(1e-9));
  }

  @Test
  void withoutAGapTheObjectiveOrTheBoundCountsInTheModelsDirection() {
    for (Direction direction : List.of(Direction.MINIMIZE, Direction.MAXIMIZE)) {
      ToDoubleFunction<Task> shift =
          task ->
              direction.sign() * (has(task, "Presolve", 3) ? 1 : has(task, "CutLevel", 1) ? -1 : 0);
      FakeCluster byObjective =
          new FakeCluster(
              task -> TestEngine.endless(-50 - shift.applyAsDouble(task), Double.NaN, direction),
              8);
      assertThat(byObjective.tune(600).tuned().get(0)).isEqualTo(PLANTED);
      assertThat(byObjective.report().getRows(1).getGain()).isCloseTo(0.02, within(1e-9));
      FakeCluster byBound =
          new FakeCluster(
              task -> TestEngine.endless(Double.NaN, 50 + shift.applyAsDouble(task), direction), 8);
      assertThat(byBound.tune(600).tuned().get(0)).isEqualTo(PLANTED);
      assertThat(byBound.report().getMeasure()).isEqualTo(TuningMeasure.TUNING_MEASURE_BOUND);
    }
  }

  @Test
  void aBoundThatStaysAtZeroDoesNotHideBetterSolutions() {
    FakeCluster cluster =
        new FakeCluster(
            task -> TestEngine.endless(has(task, "Presolve", 3) ? 70 : 200, 0, Direction.MINIMIZE),
            8);
    assertThat(cluster.tune(600).tuned().get(0)).isEqualTo(PLANTED);
    assertThat(cluster.report().getRows(1).getGain()).isCloseTo(0.65, within(1e-9));
  }

  @Test
  void aRunThatLearnsNothingEndsInItsTimeWithTheDefaults() {
    FakeCluster cluster =
        new FakeCluster(task -> TestEngine.endless(Double.NaN, Double.NaN, Direction.MINIMIZE), 1);
    assertThat(cluster.tune(60).tuned()).containsExactly(Parameters.NONE);
    assertThat(cluster.seconds()).isLessThan(62);
    assertThat(cluster.report().getConclusion()).contains("still untried", "Give it at least");
  }

  @Test
  void aWorkerThatIsSlowToStartDoesNotMakeAQuickModelLookHard() {
    FakeCluster cluster = new FakeCluster(exactly(task -> 0.3), 1);
    cluster.startSeconds = 5;
    cluster.tune(60);
    assertThat(cluster.report().getMeasure()).isEqualTo(TuningMeasure.TUNING_MEASURE_TIME);
    assertThat(cluster.report().getRows(0).getScore()).isCloseTo(0.3, within(1e-9));
  }

  @Test
  void withNoTimeGivenItChoosesOneByTheDefaultsTime() {
    FakeCluster cluster = new FakeCluster(planted(), 1);
    assertThat(cluster.tune(0).tuned().get(0)).isEqualTo(PLANTED);
    assertThat(cluster.report().getAllowedSeconds()).isEqualTo(300);

    FakeCluster trivial = new FakeCluster(exactly(task -> 0.002), 1);
    assertThat(trivial.tune(0).tuned()).containsExactly(Parameters.NONE);
    assertThat(trivial.tasks).hasSize(2);
  }

  @Test
  void aStopKeepsTheBestSoFarAndCallsItUnconfirmed() {
    FakeCluster cluster = new FakeCluster(planted(), 2);
    Tuning tuning = new Tuning(TEN_MINUTES, FRESH, cluster);
    cluster.runUntil(tuning, () -> cluster.report().getBest().getValuesCount() > 0);
    tuning.stop(StopReason.CLIENT);
    assertThat(tuning.wishes()).isEmpty();
    Summary summary = cluster.finish(tuning);
    assertThat(summary.status()).isEqualTo(SolveStatus.INTERRUPTED);
    assertThat(summary.tuned().get(0)).isEqualTo(PLANTED);
    assertThat(cluster.log).last().asString().contains("unconfirmed");
  }

  @Test
  void aRunGoesOnFromWhatItKeptAndAFinishedOneStartsAfresh() {
    FakeCluster before = new FakeCluster(planted(), 1);
    before.runUntil(new Tuning(TEN_MINUTES, FRESH, before), () -> before.seconds() > 40);
    for (int keep = 1; keep < before.keptAt.size(); keep++) {
      assertThat(before.keptAt.get(keep) - before.keptAt.get(keep - 1)).isGreaterThanOrEqualTo(1);
    }
    TuningReport kept = before.kept.getTuning();

    FakeCluster after = new FakeCluster(planted(), 1);
    assertThat(after.finish(new Tuning(TEN_MINUTES, before.kept, after)).tuned().get(0))
        .isEqualTo(PLANTED);
    assertThat(kept.getTrialsDone()).isGreaterThan(15);
    assertThat(after.report().getTrialsDone()).isEqualTo(kept.getTrialsDone() + after.tasks.size());
    assertThat(after.report().getSeconds()).isEqualTo(kept.getSeconds() + after.seconds());

    FakeCluster again = new FakeCluster(planted(), 1);
    again.finish(new Tuning(TEN_MINUTES, after.shown, again));
    assertThat(again.report().getTrialsDone()).isEqualTo(again.tasks.size());
  }

  @Test
  void timeWithoutAnyTokenIsNotSpent() {
    FakeCluster cluster = new FakeCluster(planted(), 2);
    Tuning tuning = new Tuning(TEN_MINUTES, FRESH, cluster);
    cluster.runUntil(tuning, () -> cluster.seconds() > 5);

    cluster.reserved = true;
    assertThat(cluster.runUntil(tuning, () -> cluster.seconds() > 7_200)).isEmpty();
    assertThat(cluster.report().getSeconds()).isLessThan(30);
    cluster.reserved = false;
    assertThat(cluster.finish(tuning).tuned().get(0)).isEqualTo(PLANTED);
  }

  @Test
  void lostTrialsAreRunAgainButNotForEver() {
    FakeCluster flaky = new FakeCluster(planted(), 3);
    flaky.loses = task -> flaky.tasks.size() % 4 == 0 || has(task, "CutLevel", 0);
    assertThat(flaky.tune(600).tuned().get(0)).isEqualTo(PLANTED);
    assertThat(flaky.log).contains("CutLevel=0 is dropped: its trials were lost again and again");

    FakeCluster broken = new FakeCluster(planted(), 1);
    broken.loses = TuningTest::isDefaults;
    assertThatThrownBy(() -> broken.tune(600))
        .hasMessage("10 trials in a row were lost, the last one because: node gone");
  }

  @Test
  void theTrialsAndTheStoredStateAreBounded() {
    FakeCluster cluster =
        new FakeCluster(TestEngine.timed(task -> 1, TestEngine.HEAVY_TAILED, 1), 16);
    String[] files = IntStream.range(0, 100).mapToObj(file -> "f" + file).toArray(String[]::new);
    cluster.tune(subjects(Map.of("TuneTimeLimit", 1e6, "TunePermutes", 1e9), files));
    assertThat(cluster.tasks).hasSizeBetween(1_500, Ledger.MAX_TRIALS);
    assertThat(cluster.kept.getSerializedSize()).isLessThan(200_000);
  }

  @Test
  void theSignFlipTestGivesTheExactChances() {
    assertThat(SignFlipTest.chance(List.of(-1.0, -2.0, -3.0, -4.0, -5.0))).isEqualTo(1 / 32.0);
    assertThat(SignFlipTest.chance(List.of(1.0, -2.0, -3.0, -4.0, -5.0))).isEqualTo(2 / 32.0);
    assertThat(SignFlipTest.chance(List.of(-100.0, 0.0, 0.0, 0.0, 0.0))).isEqualTo(0.5);
    List<Double> fifteenOfTwenty =
        IntStream.range(0, 20).mapToObj(pair -> pair < 15 ? -1.0 : 1.0).toList();
    assertThat(SignFlipTest.chance(fifteenOfTwenty)).isCloseTo(0.0207, within(0.004));
  }
}
