package coptcluster.engine.local;

import static coptcluster.engine.Sequel.isBetter;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import coptcluster.engine.Sequel;
import coptcluster.model.Action;
import coptcluster.model.Direction;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;

/**
 * Holds one task to its time limits by the monotonic clock. HiGHS and libcopt go by the time of
 * day, which jumps when it is set or a machine wakes. A run that a jump has ended early is started
 * again from its best solution, and a run that a jump would prolong is stopped on time.
 *
 * <p>The solver keeps its own limit, since it looks at that in places that no interrupt reaches.
 */
final class SteadyTimeLimit {
  /** A smaller difference between the clocks may be a pause between reading them. */
  private static final double LEAST_JUMP_SECONDS = 0.1;

  private static final Set<SolveStatus> WITHOUT_VERDICT =
      EnumSet.of(
          SolveStatus.TIMEOUT,
          SolveStatus.INTERRUPTED,
          SolveStatus.NODELIMIT,
          SolveStatus.MEMLIMIT);

  /** Both count in seconds. */
  record Clocks(DoubleSupplier monotonic, DoubleSupplier timeOfDay) {
    static final Clocks SYSTEM =
        new Clocks(() -> System.nanoTime() / 1e9, () -> System.currentTimeMillis() / 1e3);

    /** Changes only when the time of day jumps. */
    double gap() {
      return timeOfDay.getAsDouble() - monotonic.getAsDouble();
    }
  }

  /**
   * One run of the solver, whose figures have their direction. {@code earlier} holds the best
   * solution of the runs before it.
   */
  @FunctionalInterface
  interface Attempt {
    Outcome run(Task task, Bundle earlier, Monitor monitor, StopSignal stop);
  }

  private final Task task;
  private final Clocks clocks;
  private final double startSeconds;
  private final double timeLimit;
  private final double solutionTimeLimit;

  SteadyTimeLimit(Task task, Clocks clocks) {
    this.task = task;
    this.clocks = clocks;
    startSeconds = clocks.monotonic.getAsDouble();
    timeLimit = task.parameters().get(Parameters.TIME_LIMIT).orElse(Double.POSITIVE_INFINITY);
    solutionTimeLimit =
        task.parameters().get(Parameters.SOLUTION_TIME_LIMIT).orElse(Double.POSITIVE_INFINITY);
  }

  Outcome run(Attempt attempt, Monitor monitor, StopSignal stop) {
    // In tuning the limit is that of each trial.
    if (task.action() == Action.TUNE || Double.isInfinite(Math.min(timeLimit, solutionTimeLimit))) {
      return attempt.run(task, Bundle.EMPTY, monitor, stop);
    }
    double gap = clocks.gap();
    Outcome best = runOnTime(attempt, task, Bundle.EMPTY, monitor, stop);
    while (!stop.isRaised() && wasCutShort(best.summary(), clocks.gap() - gap)) {
      gap = clocks.gap();
      Progress soFar = new Progress(spent(), best.summary().figures().objective(), Double.NaN);
      Monitor sequel = new Sequel(monitor, soFar, maximizes(best.summary()));
      // This lifts any deadline that the checks of the earlier run had set.
      monitor.provisional(best, Double.POSITIVE_INFINITY);
      Outcome next = runOnTime(attempt, remainder(), (Bundle) best.arrays(), sequel, stop);
      best = combined(best, next);
    }
    return best;
  }

  private Outcome runOnTime(
      Attempt attempt, Task next, Bundle earlier, Monitor monitor, StopSignal stop) {
    double gap = clocks.gap();
    StopSignal inner = new StopSignal();
    stop.whenRaised(() -> inner.raise(stop.reason().orElseThrow()));
    CompletableFuture<Boolean> deadline = new CompletableFuture<>();
    var unused =
        deadline
            .completeOnTimeout(true, (long) ((timeLimit - spent()) * 1e9), NANOSECONDS)
            .thenAccept(
                passed -> {
                  if (passed && gap - clocks.gap() > LEAST_JUMP_SECONDS) {
                    inner.raise(StopReason.by(Parameters.TIME_LIMIT));
                  }
                });
    try {
      Outcome outcome = attempt.run(next, earlier, monitor, inner);
      boolean stoppedHere = inner.isRaised() && !stop.isRaised();
      return stoppedHere && outcome.summary().status() == SolveStatus.INTERRUPTED
          ? new Outcome(outcome.summary().withStatus(SolveStatus.TIMEOUT), outcome.arrays())
          : outcome;
    } finally {
      deadline.complete(false);
    }
  }

  /** Only a solve reliably says that its time ran out, so other actions are judged by the jump. */
  private boolean wasCutShort(Summary summary, double jump) {
    boolean solve = task.action() == Action.SOLVE || task.action() == Action.SOLVE_LP;
    double left =
        (summary.hasSolution() ? Math.min(timeLimit, solutionTimeLimit) : timeLimit) - spent();
    return left > 0
        && jump > LEAST_JUMP_SECONDS
        && (solve ? summary.status() == SolveStatus.TIMEOUT : jump >= left);
  }

  private Task remainder() {
    Parameters left = task.parameters().afterSpending(spent());
    return task.withParameters(
        Double.isInfinite(solutionTimeLimit)
            ? left
            : left.with(Parameters.SOLUTION_TIME_LIMIT, Math.max(0, solutionTimeLimit - spent())));
  }

  /** A short second run may not get as far as the first had. */
  private Outcome combined(Outcome first, Outcome second) {
    SolveStatus status = second.summary().status();
    Outcome kept =
        WITHOUT_VERDICT.contains(status) && isAhead(first.summary(), second.summary())
            ? first
            : second;
    Summary summary = kept.summary();
    return new Outcome(
        summary
            .withStatus(status)
            .withFigures(summary.figures().withSeconds(spent()))
            .withWarnings(List.of("the server's clock jumped, so the solver was started again")),
        kept.arrays());
  }

  /** By the solution, and between equal solutions by the bound. */
  private boolean isAhead(Summary one, Summary other) {
    Progress mine = one.figures();
    Progress theirs = other.figures();
    boolean maximize = maximizes(one);
    return isBetter(mine.objective(), theirs.objective(), maximize)
        || (!isBetter(theirs.objective(), mine.objective(), maximize)
            && isBetter(mine.bound(), theirs.bound(), !maximize));
  }

  private static boolean maximizes(Summary summary) {
    return summary.figures().direction() == Direction.MAXIMIZE;
  }

  private double spent() {
    return clocks.monotonic.getAsDouble() - startSeconds;
  }
}
