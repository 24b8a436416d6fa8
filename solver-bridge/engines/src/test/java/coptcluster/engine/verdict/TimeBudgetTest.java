package coptcluster.engine.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Parameters;
import org.junit.jupiter.api.Test;

class TimeBudgetTest {
  private double now;

  private TimeBudget after(double solveSeconds, Parameters parameters) {
    now = solveSeconds;
    return new TimeBudget(parameters, () -> now);
  }

  @Test
  void aSecondSearchGetsUnderASecondOrATwentiethOfTheSolve() {
    assertThat(after(0.01, Parameters.NONE).search()).isBetween(0.8, 0.99);
    assertThat(after(20, Parameters.NONE).search()).isBetween(0.8, 0.99);
    assertThat(after(10_000, Parameters.NONE).search()).isBetween(400.0, 499.0);
  }

  @Test
  void confirmTimeGivesItMoreOrTurnsItOff() {
    assertThat(after(1, Parameters.NONE.with("ConfirmTime", 100)).search()).isBetween(80.0, 100.0);
    TimeBudget off = after(10_000, Parameters.NONE.with("ConfirmTime", 0));
    assertThat(off.search()).isZero();
    assertThat(off.refinement()).isZero();
    assertThat(off.repair()).isEqualTo(30_000);
  }

  @Test
  void allSolvingAfterAFailedCheckSharesOneAllowanceInsideTheTimeLimit() {
    TimeBudget time = after(5, Parameters.NONE.with("TimeLimit", 50));
    assertThat(time.repair()).isEqualTo(60);
    now = 25;
    assertThat(time.repair()).isEqualTo(40);
    assertThat(time.deadline(time.repair())).isEqualTo(50);
    assertThat(time.isPastTimeLimit()).isFalse();
    now = 50;
    assertThat(time.isPastTimeLimit()).isTrue();
  }
}
