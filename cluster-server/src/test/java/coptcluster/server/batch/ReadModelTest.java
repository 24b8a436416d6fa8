package coptcluster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.server.compound.ModelKind;
import coptcluster.server.racing.Referee;
import coptcluster.testing.DenseProblem;
import java.nio.DoubleBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadModelTest {
  /** Making costs 1 a unit and needs the plant open, which costs 100. Five units are needed. */
  private static final Problem PLANT =
      DenseProblem.minimize()
          .column('C', 1, 5, 10)
          .column('B', 100, 0, 1)
          .row(-DenseProblem.INFINITY, 0, 1, -1e9)
          .build();

  private static ReadModel read(Action action, Payload model) {
    return new ReadModel(Task.of(action, model, Parameters.NONE), null, new StopSignal());
  }

  @ParameterizedTest
  @CsvSource({
    "5, 1, 105, HOLDS",
    "5, 1, 104, FAILS",
    "4, 1, 104, FAILS",
    "5, 1e-8, 5.000001, FAILS"
  })
  void aSolutionHoldsOnlyWithItsObjectiveAndWithItsIntegersRounded(
      double made, double open, double objective, Referee.Ruling expected) {
    Bundle solution =
        new Bundle.Builder()
            .put(Section.VALUES, DoubleBuffer.wrap(new double[] {made, open}))
            .build();
    try (ReadModel model = read(Action.SOLVE, ProblemPacking.pack(PLANT, Hints.NONE))) {
      assertThat(model.kind()).isEqualTo(ModelKind.MIP);
      assertThat(model.check(objective, solution)).isEqualTo(expected);
    }
  }

  @Test
  void aRelaxationIsAnLpAndWhatIsNoModelIsUnknown() {
    try (ReadModel relaxed = read(Action.SOLVE_LP, ProblemPacking.pack(PLANT, Hints.NONE));
        ReadModel none = read(Action.SOLVE, Bundle.EMPTY)) {
      assertThat(relaxed.kind()).isEqualTo(ModelKind.LP);
      assertThat(none.kind()).isEqualTo(ModelKind.UNKNOWN);
      assertThat(none.check(0, Bundle.EMPTY)).isEqualTo(Referee.Ruling.UNKNOWN);
    }
  }
}
