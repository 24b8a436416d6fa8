package coptcluster.model.explanation;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Names;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Outcome;
import coptcluster.testing.DenseProblem;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainerTest {
  private Summary plainSolve = Summary.of(SolveStatus.OPTIMAL, new Progress(1, 0, 0));
  private final Explainer explainer =
      new Explainer(
          DenseProblem.maximize().column('B', 1, 0, 5).row(1e6, POSITIVE_INFINITY, 1).build(),
          Names.NONE);

  private static Summary ended(SolveStatus status) {
    return Summary.of(status, new Progress(1, 7, 7)).withAttribute("ObjVal", 7);
  }

  private Outcome relaxed(SolveStatus status, double rowDown, double columnUp) {
    Bundle moves =
        new Bundle.Builder()
            .put(Section.RELAXED_VALUES, DoubleBuffer.allocate(1))
            .put(Section.RELAXED_ROW_LOWER, DoubleBuffer.wrap(new double[] {rowDown}))
            .put(Section.RELAXED_ROW_UPPER, DoubleBuffer.allocate(1))
            .put(Section.RELAXED_COLUMN_LOWER, DoubleBuffer.allocate(1))
            .put(Section.RELAXED_COLUMN_UPPER, DoubleBuffer.wrap(new double[] {columnUp}))
            .build();
    return explainer.relaxation(
        ended(status).withAttribute("HasFeasRelaxSol", 1), moves, 1e-6, () -> plainSolve);
  }

  @ParameterizedTest
  @CsvSource({"INFEASIBLE, 5e-8, FOUND", "INFEASIBLE, 0, UNKNOWN", "TIMEOUT, 5e-8, UNKNOWN"})
  void tinyMovesAloneDoNotMakeAModelFeasible(
      SolveStatus plain, double move, Conclusion.Kind expected) {
    plainSolve = Summary.of(plain, new Progress(1, Double.NaN, Double.NaN));
    assertThat(Conclusion.of(relaxed(SolveStatus.OPTIMAL, 0, move).summary()).kind())
        .isEqualTo(expected);
  }

  private static List<Culprit> culprits(Outcome outcome) {
    List<Culprit> all = new ArrayList<>();
    Culprit.unpack((Bundle) outcome.arrays(), all::add);
    return all;
  }

  @Test
  void theLeastRelaxationLeavesTheModelInfeasibleAndWithoutASolution() {
    Outcome least = relaxed(SolveStatus.OPTIMAL, 1e-5, 1e-12);

    assertThat(least.summary().status()).isEqualTo(SolveStatus.INFEASIBLE);
    assertThat(least.summary().hasSolution()).isFalse();
    assertThat(least.summary().attributes()).doesNotContainKey("ObjVal");
    assertThat(((Bundle) least.arrays()).has(Section.RELAXED_VALUES)).isFalse();
    assertThat(culprits(least))
        .containsExactly(
            new Culprit(
                Culprit.Kind.ROW, "R0000000", Culprit.Side.LOWER, 1e6, POSITIVE_INFINITY, -1e-5));
  }

  @Test
  void aRelaxationThatRanOutOfTimeIsNotCalledTheLeast() {
    Summary late = relaxed(SolveStatus.TIMEOUT, 2, 3).summary();

    assertThat(late.status()).isEqualTo(SolveStatus.TIMEOUT);
    assertThat(Conclusion.of(late)).isEqualTo(new Conclusion(Conclusion.Kind.FOUND, 2, false, 5));
  }

  @Test
  void movesWithinTheToleranceMeanThatTheModelIsFeasible() {
    assertThat(Conclusion.of(relaxed(SolveStatus.OPTIMAL, 0, 1e-7).summary()).kind())
        .isEqualTo(Conclusion.Kind.FEASIBLE);
  }

  @ParameterizedTest
  @CsvSource({"INFEASIBLE, IMPOSSIBLE", "TIMEOUT, UNKNOWN", "NUMERICAL, UNKNOWN"})
  void onlyAProofSaysThatNoRelaxationExists(SolveStatus status, Conclusion.Kind expected) {
    assertThat(
            Conclusion.of(
                    explainer
                        .relaxation(ended(status), Bundle.EMPTY, 1e-6, () -> plainSolve)
                        .summary())
                .kind())
        .isEqualTo(expected);
  }

  @Test
  void aConflictNamesSetsAndIndicatorsAndShowsABinarysRealBounds() {
    ByteBuffer marked = ByteBuffer.wrap(new byte[] {1});
    Bundle marks =
        new Bundle.Builder()
            .put(Section.IIS_COLUMN_UPPER, marked)
            .put(Section.IIS_SOS_SETS, marked)
            .put(Section.IIS_INDICATORS, marked)
            .build();

    assertThat(
            culprits(
                explainer.conflict(
                    ended(SolveStatus.INFEASIBLE).withAttribute("HasIIS", 1), marks)))
        .containsExactly(
            new Culprit(
                Culprit.Kind.SOS,
                "S0000000",
                Culprit.Side.NONE,
                NEGATIVE_INFINITY,
                POSITIVE_INFINITY,
                NaN),
            new Culprit(
                Culprit.Kind.INDICATOR,
                "I0000000",
                Culprit.Side.NONE,
                NEGATIVE_INFINITY,
                POSITIVE_INFINITY,
                NaN),
            new Culprit(Culprit.Kind.BOUND, "C0000000", Culprit.Side.UPPER, 0, 1, NaN));
  }
}
