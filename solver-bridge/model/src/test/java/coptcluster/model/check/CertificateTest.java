package coptcluster.model.check;

import static coptcluster.testing.DenseProblem.INFINITY;
import static coptcluster.testing.DenseProblem.bytes;
import static coptcluster.testing.DenseProblem.doubles;
import static coptcluster.testing.DenseProblem.vectors;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Buffers;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SosSets;
import coptcluster.model.check.OptimalityCheck.Fit;
import coptcluster.testing.DenseProblem;
import coptcluster.testing.SampleProblems;
import java.nio.DoubleBuffer;
import java.util.function.DoubleFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CertificateTest {
  private static Fit fit(Problem problem, DoubleBuffer values, double... duals) {
    return new OptimalityCheck(problem, values, doubles(duals))
        .fit(Buffers.NO_DOUBLES, Parameters.NONE);
  }

  @Test
  void dualsProveOnlyTheOptimum() {
    Problem lp = SampleProblems.smallLp();

    assertThat(fit(lp, doubles(2, 6), 0, 1.5, 1)).isEqualTo(Fit.CLOSE);
    assertThat(fit(lp, doubles(2, 6), 0, 1.5, 0.999)).isEqualTo(Fit.ROUGH);
    assertThat(fit(lp, doubles(1.99, 6), 0, 1.5, 1)).isEqualTo(Fit.ROUGH);
    assertThat(fit(lp, doubles(0, 6), 0, 1.5, 1)).as("a gap").isEqualTo(Fit.WRONG);
    assertThat(fit(lp, doubles(4, 3), -4.5, 0, 2.5))
        .as("a dual of the wrong sign")
        .isEqualTo(Fit.WRONG);
    assertThat(fit(lp, doubles(2, 6), 0, Double.NaN, 1)).isEqualTo(Fit.WRONG);
  }

  @Test
  void aLargeConstantHidesNoGap() {
    Problem lp = DenseProblem.minimize().constant(1e6).column('C', 1, 0, 9).build();

    assertThat(fit(lp, doubles(0))).isEqualTo(Fit.CLOSE);
    assertThat(fit(lp, doubles(0.5))).isEqualTo(Fit.WRONG);
  }

  @Test
  void aSlopeWithinTheToleranceCountsOverALongWay() {
    DoubleFunction<Problem> upTo =
        upper -> DenseProblem.minimize().column('C', 1, 0, 1).column('C', -1e-7, 0, upper).build();

    assertThat(fit(upTo.apply(1), doubles(0, 0))).isEqualTo(Fit.CLOSE);
    assertThat(fit(upTo.apply(1e9), doubles(0, 0))).isEqualTo(Fit.ROUGH);
  }

  @Test
  void aTinyDualOnAHugeRowHidesNoSlope() {
    Problem lp = DenseProblem.minimize().column('C', -1, 0, INFINITY).row(0, INFINITY, 1e7).build();

    assertThat(fit(lp, doubles(0), -1e-7)).isEqualTo(Fit.WRONG);
  }

  @Test
  void theSlopeOfAQpComesFromBothColumnsOfEachTerm() {
    // x*x + x*y + y*y - 3x is least at (2, -1).
    Problem qp =
        DenseProblem.minimize()
            .column('C', -3, -9, 9)
            .column('C', 0, -9, 9)
            .term(1, 0, 0)
            .term(1, 0, 1)
            .term(1, 1, 1)
            .build();

    assertThat(fit(qp, doubles(2, -1))).isEqualTo(Fit.CLOSE);
    assertThat(fit(qp, doubles(1.5, 0))).isEqualTo(Fit.WRONG);
  }

  @Test
  void multipliersProveInfeasibilityInEitherSignAndOnlyIfItHolds() {
    DoubleFunction<Problem> withGap =
        most ->
            DenseProblem.minimize()
                .column('C', 0, 0, INFINITY)
                .column('C', 0, -INFINITY, INFINITY)
                .row(3, INFINITY, 1, -1)
                .row(-INFINITY, most, 2, -2)
                .build();

    assertThat(RayCheck.provesInfeasible(withGap.apply(5), doubles(2, -1))).isTrue();
    assertThat(RayCheck.provesInfeasible(withGap.apply(5), doubles(-2, 1))).isTrue();
    assertThat(RayCheck.provesInfeasible(withGap.apply(6), doubles(2, -1))).isFalse();
    assertThat(RayCheck.provesInfeasible(withGap.apply(5), doubles(2.001, -1))).isFalse();
    assertThat(RayCheck.provesInfeasible(withGap.apply(5), doubles(0, 0))).isFalse();
    assertThat(RayCheck.provesInfeasible(withGap.apply(5), doubles(Double.NaN, 1))).isFalse();
    assertThat(RayCheck.isPlainlyInfeasible(withGap.apply(5))).isFalse();
  }

  @Test
  void oneRowOrCrossedBoundsNeedNoMultipliers() {
    assertThat(RayCheck.isPlainlyInfeasible(DenseProblem.minimize().column('C', 0, 2, 1).build()))
        .isTrue();
    assertThat(
            RayCheck.isPlainlyInfeasible(
                DenseProblem.minimize().column('C', 0, 0, 1).row(3, 4, 2).build()))
        .isTrue();
    assertThat(
            RayCheck.isPlainlyInfeasible(
                DenseProblem.minimize().column('C', 0, 0, 1).row(2, 4, 2).build()))
        .isFalse();
  }

  @Test
  void aRayMustGainAndBreakNothing() {
    Supplier<DenseProblem> open =
        () ->
            DenseProblem.maximize()
                .column('C', 1, 0, INFINITY)
                .column('C', 0, 0, INFINITY)
                .row(-INFINITY, 4, 1, -1);
    DoubleBuffer both = doubles(1, 1);

    assertThat(RayCheck.improvesWithoutEnd(open.get().build(), both)).isTrue();
    assertThat(RayCheck.improvesWithoutEnd(open.get().build(), doubles(1, 0.999))).isFalse();
    assertThat(RayCheck.improvesWithoutEnd(open.get().build(), doubles(0, 1))).isFalse();
    assertThat(RayCheck.improvesWithoutEnd(open.get().term(-1, 1, 1).build(), both)).isFalse();
    SosSets set = new SosSets(bytes(1), vectors(new double[] {1, 2}));
    assertThat(RayCheck.improvesWithoutEnd(open.get().with(set).build(), both)).isFalse();
  }

  @Test
  void aWitnessGetsNoAllowanceForItsSize() {
    Problem mip = DenseProblem.minimize().column('I', 0, 0, INFINITY).row(0, 2e9, 1).build();

    assertThat(SolutionCheck.holdsStrictly(mip, doubles(2e9), Parameters.NONE)).isTrue();
    assertThat(SolutionCheck.holdsStrictly(mip, doubles(2e9 + 1), Parameters.NONE)).isFalse();
    assertThat(SolutionCheck.holdsStrictly(mip, doubles(1 + 1e-9), Parameters.NONE)).isFalse();
  }
}
