package coptcluster.engine.local;

import static coptcluster.testing.DenseProblem.doubles;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Action;
import coptcluster.model.Direction;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Solves under clocks that the test moves. */
class SteadyTimeLimitTest {
  private static final Parameters LIMIT = Parameters.NONE.with(Parameters.TIME_LIMIT, 100);

  private record Run(double seconds, double jump, SolveStatus status, double best, double bound) {}

  private final List<Parameters> given = new ArrayList<>();
  private final List<Bundle> starts = new ArrayList<>();
  private final List<Double> incumbents = new ArrayList<>();
  private Direction direction = Direction.MINIMIZE;
  private volatile double monotonic;
  private volatile double gap;

  private SteadyTimeLimit limit(Action action, Parameters parameters) {
    return new SteadyTimeLimit(
        Task.of(action, Bundle.EMPTY, parameters),
        new SteadyTimeLimit.Clocks(() -> monotonic, () -> monotonic + gap));
  }

  private synchronized void pass(double seconds, double jump) {
    monotonic += seconds;
    gap += jump;
  }

  private Outcome play(Action action, Parameters parameters, Run... runs) {
    Monitor recorder =
        new Monitor() {
          @Override
          public void incumbent(Progress progress, Payload solution) {
            assertThat(progress.direction()).isEqualTo(direction);
            incumbents.add(progress.objective());
          }
        };
    return limit(action, parameters)
        .run(
            (task, earlier, monitor, stop) -> {
              Run run = runs[given.size()];
              given.add(task.parameters());
              starts.add(earlier);
              pass(run.seconds, run.jump);
              Progress figures =
                  new Progress(run.seconds + run.jump, run.best, run.bound, direction);
              Bundle arrays = new Bundle.Builder().put(Section.VALUES, doubles(run.best)).build();
              monitor.incumbent(figures, arrays);
              return new Outcome(Summary.of(run.status, figures), arrays);
            },
            recorder,
            new StopSignal());
  }

  @Test
  void aSolveThatAJumpEndedGoesOnFromItsBestSolutionInTheTimeLeft() {
    Summary summary =
        play(
                Action.SOLVE,
                LIMIT.with(Parameters.SOLUTION_TIME_LIMIT, 90),
                new Run(30, 3600, SolveStatus.TIMEOUT, 12, 5),
                new Run(20, 0, SolveStatus.OPTIMAL, 10, 10))
            .summary();

    assertThat(summary.status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(summary.figures()).isEqualTo(new Progress(50, 10, 10, direction));
    assertThat(summary.warnings()).singleElement().asString().contains("clock");
    assertThat(given.get(1).asMap().values()).containsExactly(60.0, 70.0);
    assertThat(starts.get(1).get(Section.VALUES)).isEqualTo(doubles(12));
  }

  @Test
  void aSecondRunNeverLosesTheFirstOnesSolutionOrBound() {
    Outcome outcome =
        play(
            Action.SOLVE,
            LIMIT,
            new Run(90, 20, SolveStatus.TIMEOUT, 12, 9),
            new Run(5, 20, SolveStatus.TIMEOUT, 15, 2),
            new Run(5, 0, SolveStatus.TIMEOUT, 12, 3));

    assertThat(outcome.summary().figures()).isEqualTo(new Progress(100, 12, 9, direction));
    assertThat(((Bundle) outcome.arrays()).get(Section.VALUES)).isEqualTo(doubles(12));
    assertThat(incumbents).containsExactly(12.0);
  }

  @Test
  void aMaximisationKeepsItsHighestSolution() {
    direction = Direction.MAXIMIZE;
    Outcome outcome =
        play(
            Action.SOLVE,
            LIMIT,
            new Run(90, 20, SolveStatus.TIMEOUT, 12, 20),
            new Run(5, 20, SolveStatus.TIMEOUT, 15, 20),
            new Run(5, 0, SolveStatus.TIMEOUT, 13, 20));

    assertThat(outcome.summary().figures()).isEqualTo(new Progress(100, 15, 20, direction));
    assertThat(incumbents).containsExactly(12.0, 15.0);
  }

  @Test
  void aVerdictOrATrueTimeoutStands() {
    for (Run run :
        List.of(
            new Run(30, 3600, SolveStatus.OPTIMAL, 1, 1),
            new Run(100, 3600, SolveStatus.TIMEOUT, 2, 1),
            new Run(99, 0, SolveStatus.TIMEOUT, 2, 1))) {
      given.clear();
      assertThat(play(Action.SOLVE, LIMIT, run).summary().warnings()).isEmpty();
      assertThat(given).containsExactly(LIMIT);
    }
  }

  @Test
  void aRelaxationThatAJumpMayHaveEndedIsNotCalledInfeasible() {
    Outcome outcome =
        play(
            Action.FEAS_RELAX,
            LIMIT,
            new Run(1, 3600, SolveStatus.INFEASIBLE, Double.NaN, Double.NaN),
            new Run(5, 0, SolveStatus.OPTIMAL, Double.NaN, Double.NaN));

    assertThat(outcome.summary().status()).isEqualTo(SolveStatus.OPTIMAL);
  }

  @Test
  void aClockThatIsSetBackDoesNotProlongASolve() {
    Outcome outcome =
        limit(Action.SOLVE, Parameters.NONE.with(Parameters.TIME_LIMIT, 0.5))
            .run(
                (task, earlier, monitor, stop) -> {
                  pass(0, -3600);
                  CompletableFuture<Boolean> stopped = new CompletableFuture<>();
                  stop.whenRaised(() -> stopped.complete(true));
                  stopped.orTimeout(60, TimeUnit.SECONDS).join();
                  return new Outcome(
                      Summary.of(SolveStatus.INTERRUPTED, new Progress(0, 1, 0)), Bundle.EMPTY);
                },
                Monitor.NONE,
                new StopSignal());

    assertThat(outcome.summary().status()).isEqualTo(SolveStatus.TIMEOUT);
  }
}
