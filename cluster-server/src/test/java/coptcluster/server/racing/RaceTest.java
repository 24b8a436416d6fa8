package coptcluster.server.racing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire;
import coptcluster.server.compound.CompoundWire;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.compound.CompoundWire.RaceReport;
import coptcluster.server.compound.Crew;
import coptcluster.server.compound.Location;
import coptcluster.server.compound.ModelKind;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Strategy.Wish;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RaceTest implements Crew, Monitor, Referee {
  private static final double NONE = Double.NaN;

  /** The objective of a point that is not feasible. */
  private static final double BOGUS = 0.5;

  private static final EngineVersion HIGHS = new EngineVersion("highs", "1.12.0");
  private static final Location HERE = new Location("a:7878", HIGHS, "");

  private final List<String> log = new ArrayList<>();
  private final List<Progress> progress = new ArrayList<>();
  private final List<Double> incumbents = new ArrayList<>();
  private final List<Integer> stopped = new ArrayList<>();
  private final List<Solution> solutions = new ArrayList<>();
  private RaceReport report;
  private double seconds;
  private ModelKind kind = ModelKind.MIP;
  private Direction direction = Direction.MINIMIZE;
  private Race race;
  private boolean read;
  private boolean idleToken;

  /** Stands for the arrays of a solution, and counts who holds them. */
  private final class Solution implements Payload {
    final double objective;
    int holders = 1;

    Solution(double objective) {
      this.objective = objective;
      solutions.add(this);
    }

    @Override
    public long size() {
      return 8;
    }

    @Override
    public void read(long offset, ByteBuffer target) {
      target.putDouble(objective);
    }

    @Override
    public Payload retain() {
      assertThat(holders++).isPositive();
      return this;
    }

    @Override
    public void close() {
      holders--;
    }
  }

  @AfterEach
  void everySolutionIsReleasedOnce() {
    if (race != null) {
      race.close();
    }
    assertThat(solutions).allSatisfy(solution -> assertThat(solution.holders).isZero());
  }

  private Task begin(Map<String, Double> parameters) {
    Task task = Task.of(Action.SOLVE, Bundle.EMPTY, Parameters.of(parameters));
    race = new Race("plan.mps", task, this, this);
    assertThat(race.outcome()).isEmpty();
    return race.assign(1, HERE).orElseThrow().task();
  }

  /** Racer n runs as part n. */
  private void beginWith(int racers) {
    begin(Map.of("Race", (double) racers));
    seconds = 1;
    assertThat(race.wishes()).hasSize(racers - 1);
    for (int part = 2; part <= racers; part++) {
      assertThat(race.assign(part, HERE)).isPresent();
    }
  }

  /** Figures are written as for a minimum, and mirrored for a maximum. */
  private Progress figures(double objective, double bound) {
    return new Progress(0, direction.sign() * objective, direction.sign() * bound, direction);
  }

  private void find(int part, double objective) {
    try (Solution solution = new Solution(objective)) {
      race.incumbent(part, figures(objective, NONE), HIGHS.toString(), solution);
    }
  }

  private void end(int part, SolveStatus status, double objective, double bound) {
    Summary summary = Summary.of(status, figures(objective, bound)).withAttribute("BestBnd", bound);
    boolean checked =
        objective != BOGUS && (!Double.isNaN(objective) || status == SolveStatus.INFEASIBLE);
    race.ended(
        part,
        new Outcome(
            summary.withChecked(checked ? Checked.SOLUTION : Checked.NOTHING),
            new Solution(objective)));
  }

  private Summary assertResult(SolveStatus status, double objective, double bound, int winner) {
    try (Outcome outcome = race.outcome().orElseThrow()) {
      Summary summary = outcome.summary();
      assertThat(summary.status()).isEqualTo(status);
      assertThat(summary.figures()).isEqualTo(figures(objective, bound).withSeconds(seconds));
      assertThat(Double.valueOf(((Solution) outcome.arrays()).objective))
          .isEqualTo(Double.valueOf(objective));
      assertThat(summary.attributes()).containsEntry("RaceWinner", (double) winner);
      assertThat(report.getWinner()).isEqualTo(winner);
      return summary;
    }
  }

  private List<String> statuses() {
    return report.getRacersList().stream().map(CompoundWire.Racer::getStatus).toList();
  }

  @Test
  void aShortSolveStartsNoOtherRacer() {
    Task first = begin(Map.of("Race", 3.0, "TimeLimit", 60.0));
    seconds = Race.HEAD_START_SECONDS / 2;

    assertThat(first.parameters().asMap()).containsEntry("TimeLimit", 60.0).hasSize(2);
    assertThat(race.wishes()).isEmpty();
    assertThat(race.assign(2, HERE)).isEmpty();
    end(1, SolveStatus.OPTIMAL, 5, 5);
    assertResult(SolveStatus.OPTIMAL, 5, 5, 1);
  }

  @Test
  void aLateRacerTakesASpareTokenAndTheTimeThatIsLeft() {
    begin(Map.of("Race", 2.0, "TimeLimit", 60.0, "RandSeed", 7.0));
    seconds = 20;

    assertThat(race.wishes()).containsExactly(new Wish("", 40, true));
    Assignment second = race.assign(2, HERE).orElseThrow();
    assertThat(second.name()).isEqualTo("plan.mps (racer 2)");
    assertThat(second.task().parameters().asMap())
        .containsEntry("TimeLimit", 40.0)
        .containsEntry("RandSeed", 8.0);
    assertThat(race.wishes()).isEmpty();
  }

  @Test
  void onlyTheFirstRacerStartsWithNoTimeLeft() {
    begin(Map.of("Race", 2.0, "TimeLimit", 0.0));
    seconds = 1;

    assertThat(race.wishes()).isEmpty();
    assertThat(race.assign(2, HERE)).isEmpty();
  }

  @Test
  void theFirstProofStopsTheOthersAndWaitsOnlyAMomentForThem() {
    beginWith(3);
    find(1, 9);
    end(2, SolveStatus.OPTIMAL, 5, 5);

    assertThat(race.outcome()).isEmpty();
    assertThat(stopped).containsExactly(1, 3);
    race.log(1, List.of("Solving interrupted"));
    end(1, SolveStatus.INTERRUPTED, 9, 1);
    assertThat(race.outcome()).isEmpty();
    seconds += Race.LAST_WORD_SECONDS;
    assertThat(assertResult(SolveStatus.OPTIMAL, 5, 5, 2).warnings()).isEmpty();
    assertThat(log)
        .doesNotContain("Solving interrupted")
        .endsWith("[ Info] racer 2 (highs:1.12.0, RandSeed=1) has won the race");
    assertThat(statuses()).containsExactly("INTERRUPTED", "OPTIMAL", "INTERRUPTED");
  }

  @ParameterizedTest
  @CsvSource({"MINIMIZE, OPTIMAL, 8", "MAXIMIZE, OPTIMAL, 8", "MINIMIZE, INFEASIBLE, NaN"})
  void aBetterSolutionOverturnsAProofAndTheRaceGoesOn(
      Direction sense, SolveStatus wrong, double objective) {
    direction = sense;
    beginWith(2);
    find(2, 6);
    end(1, wrong, objective, objective);

    assertThat(race.outcome()).isEmpty();
    assertThat(stopped).isEmpty();
    end(2, SolveStatus.OPTIMAL, 5, 5);
    assertThat(assertResult(SolveStatus.OPTIMAL, 5, 5, 2).warnings())
        .singleElement()
        .asString()
        .contains("racer 1", wrong.name(), "racer 2 has overturned");
    assertThat(statuses()).containsExactly("OVERTURNED", "OPTIMAL");
  }

  @Test
  void aProofThatTheLastWordOverturnsIsNotReportedAsOne() {
    beginWith(2);
    end(1, SolveStatus.OPTIMAL, 8, 8);
    assertThat(race.outcome()).isEmpty();
    end(2, SolveStatus.INTERRUPTED, 6, 2);

    assertThat(assertResult(SolveStatus.NUMERICAL, 6, 2, 2).warnings()).hasSize(1);
  }

  @Test
  void whatTolerancesCanAccountForOverturnsNothing() {
    beginWith(2);
    find(2, 0.999_995);
    end(1, SolveStatus.OPTIMAL, 1, 1);
    assertThat(race.outcome()).isEmpty();
    end(2, SolveStatus.INTERRUPTED, 0.999_995, 0);

    assertThat(assertResult(SolveStatus.OPTIMAL, 1, 1, 1).warnings()).isEmpty();
  }

  @Test
  void aProofStandsAgainIfTheSolutionAgainstItIsRejected() {
    beginWith(2);
    find(2, 6);
    end(1, SolveStatus.OPTIMAL, 8, 8);
    assertThat(race.outcome()).isEmpty();
    end(2, SolveStatus.TIMEOUT, 9, 2);

    assertThat(assertResult(SolveStatus.OPTIMAL, 8, 8, 1).warnings()).isEmpty();
  }

  @Test
  void anOverturnedBoundIsNotTheBestBound() {
    beginWith(2);
    find(2, 6);
    end(1, SolveStatus.OPTIMAL, 8, 8);
    race.progress(2, figures(6, 2));
    end(2, SolveStatus.TIMEOUT, 6, 3);

    assertThat(progress).containsExactly(figures(6, 2).withSeconds(1));
    assertResult(SolveStatus.TIMEOUT, 6, 3, 2);
  }

  @Test
  void aBetterSolutionWithinTheProvedGapIsTheOneReturned() {
    beginWith(2);
    end(1, SolveStatus.OPTIMAL, 100, 95);
    assertThat(race.outcome()).isEmpty();
    end(2, SolveStatus.INTERRUPTED, 97, 50);

    assertThat(assertResult(SolveStatus.OPTIMAL, 97, 95, 1).attributes())
        .doesNotContainKey("BestBnd");
  }

  @ParameterizedTest
  @CsvSource({"MINIMIZE", "MAXIMIZE"})
  void aLimitGivesTheBestSolutionAndTheBestBoundOfAll(Direction sense) {
    direction = sense;
    beginWith(3);
    end(1, SolveStatus.TIMEOUT, 9, 2);
    assertThat(stopped).containsExactly(2, 3);
    end(2, SolveStatus.INTERRUPTED, 7, 1);
    seconds = 100;
    assertThat(race.outcome()).isEmpty();
    end(3, SolveStatus.INTERRUPTED, NONE, 4);

    assertThat(assertResult(SolveStatus.TIMEOUT, 7, 4, 2).attributes())
        .doesNotContainKey("BestBnd");
  }

  @Test
  void theUserSeesOneLogOneProgressLineAndOnlyBetterSolutions() {
    beginWith(2);
    log.clear();
    race.log(1, List.of("one"));
    race.log(2, List.of("two"));
    find(1, 9);
    find(2, 10);
    find(2, 7);
    race.progress(1, new Progress(0, 9, 3));
    race.progress(2, new Progress(0, 7, 2));
    race.lost(1, "its node is gone");
    race.log(2, List.of("three"));

    assertThat(incumbents).containsExactly(9.0, 7.0);
    assertThat(progress).endsWith(figures(7, 3).withSeconds(1));
    assertThat(log)
        .containsExactly(
            "one",
            "[ Info] racer 2 has found a solution of 7",
            "[ Info] racer 1 has left the race: its node is gone",
            "[ Info] the log now follows racer 2 (highs:1.12.0, RandSeed=1)",
            "three");
  }

  @Test
  void aLostRacerCostsNothingNotEvenItsSolution() {
    beginWith(2);
    find(2, 6);
    race.lost(2, "it gave way");

    assertThat(race.outcome()).isEmpty();
    assertThat(race.wishes()).hasSize(1);
    end(1, SolveStatus.TIMEOUT, 9, 2);
    assertResult(SolveStatus.TIMEOUT, 6, 2, 2);
  }

  @ParameterizedTest
  @CsvSource({"MIP, OPTIMAL, 8", "MIP, TIMEOUT, 2", "UNKNOWN, OPTIMAL, 8", "UNKNOWN, TIMEOUT, 2"})
  void aPointThatFailsItsCheckOrHasHadNoneBeatsNoCheckedAnswer(
      ModelKind model, SolveStatus status, double bound) {
    kind = model;
    beginWith(3);
    find(2, BOGUS);
    race.lost(2, "it gave way");
    end(1, status, 8, bound);
    assertThat(race.outcome()).isEmpty();
    end(3, SolveStatus.INTERRUPTED, BOGUS, 0);

    assertThat(assertResult(status, 8, bound, 1).warnings()).isEmpty();
    assertThat(incumbents).hasSize(model == ModelKind.MIP ? 0 : 1);
  }

  @ParameterizedTest
  @CsvSource({"6, 6, 1", "0.5, 9, 2"})
  void whatTheFirstRacerFoundEarlyIsCheckedOnceTheModelIsRead(
      double early, double best, int winner) {
    begin(Map.of("Race", 2.0));
    find(1, early);
    seconds = 1;
    assertThat(race.wishes()).hasSize(1);
    assertThat(race.assign(2, HERE)).isPresent();
    race.lost(1, "its node is gone");
    find(2, 9);
    end(2, SolveStatus.TIMEOUT, 9, 2);

    assertResult(SolveStatus.TIMEOUT, best, 2, winner);
    assertThat(incumbents).endsWith(best);
  }

  @Test
  void aRacerThatStartsAgainBeginsFromItsSolutionAndKeepsIt() {
    beginWith(2);
    find(2, 6);
    race.lost(2, "it gave way");

    assertThat(((Solution) race.assign(3, HERE).orElseThrow().task().start()).objective)
        .isEqualTo(6);
    find(3, 7);
    race.lost(3, "it gave way");
    assertThat(race.assign(4, HERE)).isPresent();
    end(1, SolveStatus.TIMEOUT, 9, 2);
    end(4, SolveStatus.INTERRUPTED, 8, 1);
    assertResult(SolveStatus.TIMEOUT, 6, 2, 2);
  }

  @Test
  void aRacerGivesWayAnyNumberOfTimesButDoesNotSpin() {
    beginWith(2);
    int part = 2;
    for (; part < 50; seconds += 60) {
      race.lost(part, "it gave way");
      assertThat(race.assign(++part, HERE)).isPresent();
    }
    do {
      race.lost(part, "its node cannot start a worker");
    } while (race.assign(++part, HERE).isPresent() && part < 100);

    assertThat(part).isLessThan(65);
  }

  @Test
  void aSessionsIdleTokenTakesTheLastRacerThatWasLost() {
    beginWith(2);
    race.failed(1, new Refusal(ErrorCode.ENGINE_CRASHED, "killed"));
    race.lost(2, "its node is gone");
    idleToken = true;

    assertThat(race.outcome()).isEmpty();
    assertThat(race.assign(3, HERE)).isPresent();
    end(3, SolveStatus.OPTIMAL, 5, 5);
    assertResult(SolveStatus.OPTIMAL, 5, 5, 2);
  }

  @Test
  void theRaceOutlivesACrashOfItsFirstRacer() {
    beginWith(2);
    race.failed(1, new Refusal(ErrorCode.ENGINE_CRASHED, "killed"));

    assertThat(race.outcome()).isEmpty();
    assertThat(race.wishes()).isEmpty();
    end(2, SolveStatus.OPTIMAL, 5, 5);
    assertResult(SolveStatus.OPTIMAL, 5, 5, 2);
  }

  @Test
  void withoutItsFirstRacerAndAnyOtherTheAttemptIsLost() {
    beginWith(2);
    end(2, SolveStatus.NUMERICAL, NONE, NONE);
    race.lost(1, "its node is gone");

    assertThatThrownBy(race::outcome).hasMessage("its node is gone");
  }

  @Test
  void onlyTheFirstRacersRefusalIsTheJobs() {
    beginWith(2);
    race.failed(2, new Refusal(ErrorCode.UNSUPPORTED, "no such method"));
    assertThat(race.outcome()).isEmpty();

    assertThatThrownBy(() -> race.failed(1, new Refusal(ErrorCode.FILE, "bad file")))
        .hasMessage("bad file");
  }

  @Test
  void aStopKeepsTheBestOfAll() {
    beginWith(2);
    race.stop(StopReason.CLIENT);
    end(1, SolveStatus.INTERRUPTED, 9, 3);
    assertThat(race.outcome()).isEmpty();
    end(2, SolveStatus.INTERRUPTED, 7, 1);

    assertResult(SolveStatus.INTERRUPTED, 7, 3, 2);
  }

  @Test
  void severalObjectivesCannotBeRankedAndSoDoNotRace() {
    kind = ModelKind.SEVERAL_OBJECTIVES;
    begin(Map.of("Race", 2.0));
    seconds = 1;

    assertThat(race.wishes()).isEmpty();
    end(1, SolveStatus.OPTIMAL, 5, 5);
    assertThat(assertResult(SolveStatus.OPTIMAL, 5, 5, 1).warnings())
        .containsExactly("a model with several objectives is solved without a race");
  }

  @Test
  void aLongRaceKeepsAShortCurveThatEndsWithItsLatestPoint() {
    beginWith(2);
    for (; seconds < 5_000; seconds++) {
      race.progress(1, figures(9, seconds / 1e3));
    }
    assertThat(race.outcome()).isEmpty();

    assertThat(report.getRacers(0).getPointsList())
        .hasSize(100)
        .extracting(Wire.Figures::getSeconds)
        .startsWith(1.0)
        .endsWith(4_999.0)
        .anyMatch(time -> time > 2_400 && time < 2_600);
  }

  @ParameterizedTest
  @CsvSource({
    "MIP, highs, 0, , RandSeed=1 | HeurLevel=3 RandSeed=2 | RandSeed=3",
    "MIP, highs, 0, HeurLevel, RandSeed=1 | RandSeed=2 | RandSeed=3",
    "LP, highs, 0, , LpMethod=2 | RandSeed=2 | RandSeed=3",
    "LP, copt, 0, , LpMethod=2 | LpMethod=1 | RandSeed=3",
    "LP, copt, 0, LpMethod, RandSeed=1 | RandSeed=2 | RandSeed=3",
    "MIP, highs, 6, , scip | RandSeed=1 | scip RandSeed=1",
    "MIP, highs, 1, , copt | copt RandSeed=1 | copt HeurLevel=3 RandSeed=2"
  })
  void variantsLeaveAloneWhatTheUserHasChosen(
      ModelKind model, String engine, int allowed, String chosen, String expected) {
    Parameters asked = Parameters.NONE.with("Race", 4).with("RaceEngines", allowed);

    assertThat(
            Variant.others(chosen == null ? asked : asked.with(chosen, 1), engine, model).stream()
                .map(variant -> (variant.engine() + " " + variant.describe()).strip())
                .collect(Collectors.joining(" | ")))
        .isEqualTo(expected);
  }

  @Override
  public Optional<ModelKind> kind() {
    read = true;
    return Optional.of(kind);
  }

  @Override
  public Ruling check(double objective, Payload solution) {
    return !read || kind == ModelKind.UNKNOWN
        ? Ruling.UNKNOWN
        : objective == BOGUS ? Ruling.FAILS : Ruling.HOLDS;
  }

  @Override
  public boolean hasIdleToken() {
    return idleToken;
  }

  @Override
  public double seconds() {
    return seconds;
  }

  @Override
  public Monitor monitor() {
    return this;
  }

  @Override
  public void stop(int part, StopReason reason) {
    stopped.add(part);
  }

  @Override
  public void show(CompoundState state) {
    report = state.getRace();
  }

  @Override
  public void keep(CompoundState state) {
    show(state);
  }

  @Override
  public void log(List<String> lines) {
    log.addAll(lines);
  }

  @Override
  public void progress(Progress figures) {
    progress.add(figures);
  }

  @Override
  public void incumbent(Progress figures, Payload solution) {
    incumbents.add(figures.objective());
  }
}
