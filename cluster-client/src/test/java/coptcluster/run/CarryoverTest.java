package coptcluster.run;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Task;
import coptcluster.testing.SampleProblems;
import java.nio.DoubleBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CarryoverTest {
  /** A maximisation. */
  private final Carryover carryover =
      new Carryover(
          Task.of(
              Action.SOLVE,
              ProblemPacking.pack(SampleProblems.smallMip(), Hints.NONE),
              Parameters.NONE.with("timelimit", 100).with("RelGap", 0)));

  private static JobStream.Incumbent solution(double objective) {
    return new JobStream.Incumbent(
        new Progress(1, objective, 21),
        new Bundle.Builder()
            .put(Section.VALUES, DoubleBuffer.wrap(new double[] {objective}))
            .build(),
        "scip:1");
  }

  @Test
  void onlyAnAttemptAfterAFailoverIsMarkedAsOne() {
    assertThat(carryover.nextOrder().getFailedOver()).isFalse();
    carryover.add("a", 1, null);
    assertThat(carryover.nextOrder().getFailedOver()).isTrue();
  }

  private static JobResult ending(double objective) {
    return new JobResult(
        "job",
        "c",
        new EngineVersion("highs", "1"),
        Summary.of(SolveStatus.TIMEOUT, new Progress(5, objective, 21))
            .withChecked(Checked.SOLUTION)
            .withEngine("scip:2"),
        solution(objective).arrays(),
        null,
        1);
  }

  @Test
  void theNextAttemptGetsTheTimeThatIsLeftAndTheBestSolution() {
    JobStream.Incumbent best = solution(15);
    carryover.add("a", 30, best);
    carryover.add("b", 45, solution(10));

    assertThat(carryover.nextTask().parameters())
        .isEqualTo(Parameters.NONE.with("TimeLimit", 25).with("RelGap", 0));
    assertThat(carryover.nextTask().start()).isSameAs(best.arrays());
  }

  @ParameterizedTest
  @CsvSource({"20, 20, SOLUTION, 2", "10, 15, NOTHING, 1", "NaN, 15, NOTHING, 1"})
  void theResultIsNeverWorseThanWhatWasStreamed(
      double last, double expected, Checked checked, String version) {
    carryover.add("a", 30, solution(15));

    JobResult whole = carryover.merge(ending(last));

    assertThat(whole.summary().figures()).isEqualTo(new Progress(35, expected, 21));
    assertThat(whole.arrays().get(Section.VALUES).get(0)).isEqualTo(expected);
    assertThat(whole.attempts()).isEqualTo(2);
    assertThat(whole.summary().checked()).isEqualTo(checked);
    assertThat(whole.engine()).isEqualTo(new EngineVersion("scip", version));
  }
}
