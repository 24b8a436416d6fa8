package coptcluster.run;

import static coptcluster.testing.DenseProblem.doubles;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Objectives;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Task;
import coptcluster.testing.DenseProblem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CarryoverTest {
  private static final Problem PLAIN = DenseProblem.minimize().column('I', 1, 0, 9).build();

  private static JobResult result(SolveStatus status, double value) {
    return new JobResult(
        "job",
        "node",
        new EngineVersion("highs", "1"),
        Summary.of(status, new Progress(1, value, Double.NaN)),
        new Bundle.Builder().put(Section.VALUES, doubles(value)).build(),
        null,
        1);
  }

  /** The summary of a solve that had reached 3 when it crashed, and then ended at 4. */
  private static Summary afterACrash(Problem problem) {
    Carryover carryover =
        new Carryover(
            Task.of(Action.SOLVE, ProblemPacking.pack(problem, Hints.NONE), Parameters.NONE),
            solution -> true);
    carryover.add(Disruption.CRASH, result(SolveStatus.INTERRUPTED, 3));
    return carryover.merge(result(SolveStatus.OPTIMAL, 4)).summary();
  }

  @ParameterizedTest
  @CsvSource({"10, 9", "1, 0.01", "0, 0"})
  void tuningGoesOnWithWhatIsLeftOfItsTimeAndTheSameLimitForEachTrial(double given, double left) {
    Parameters limits = Parameters.NONE.with("TimeLimit", 5).with("TuneTimeLimit", given);
    Carryover carryover = new Carryover(Task.of(Action.TUNE, Bundle.EMPTY, limits), any -> true);

    carryover.add(Disruption.NODE_LOST, result(SolveStatus.UNFINISHED, Double.NaN));

    assertThat(carryover.nextTask().parameters()).isEqualTo(limits.with("TuneTimeLimit", left));
  }

  @Test
  void theFirstOfSeveralObjectivesMayEndWorseThanAnEarlierAttemptHadIt() {
    Objectives.Goal goal = new Objectives.Goal(false, 0, 0, 1, 1, 0, Parameters.NONE);
    Summary several =
        afterACrash(
            PLAIN.withObjectives(new Objectives(List.of(goal), SparseVectors.dense(doubles(1)))));
    assertThat(several.status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(several.figures().objective()).isEqualTo(4);
    assertThat(afterACrash(PLAIN).status()).isEqualTo(SolveStatus.NUMERICAL);
  }
}
