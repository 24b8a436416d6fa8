package coptcluster.engine.highs;

import coptcluster.engine.Declined;
import coptcluster.engine.ForwardingMonitor;
import coptcluster.model.Action;
import coptcluster.model.Columns;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.check.RayCheck;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Keeps integer bounds near 2^31 from an older HiGHS, which holds them in 32 bits and then crashes
 * or hangs. Such a bound usually stands for infinity, so the problem is solved without it. That is
 * sound: a relaxation's optimum that keeps the bound is the problem's own, and if the relaxation is
 * infeasible so is the problem. Where the bound turns out to matter, HiGHS declines.
 */
final class HugeIntegers {
  /** Well under 2^31, since presolve multiplies and adds bounds. */
  private static final double HUGE = 1e8;

  private static final int PROPAGATION_ROUNDS = 3;
  private static final String WHAT = "integers whose bounds reach 1e8";

  /** One run of HiGHS. */
  @FunctionalInterface
  interface Run {
    Outcome on(Problem problem, Monitor monitor, StopSignal stop);
  }

  private HugeIntegers() {}

  static Outcome run(Action action, Problem problem, Monitor monitor, StopSignal stop, Run run) {
    Columns columns = problem.columns().withBinaryBounds();
    if (action == Action.SOLVE_LP
        || IntStream.range(0, columns.count()).noneMatch(i -> isWideInteger(columns, i))) {
      return run.on(problem, monitor, stop);
    }
    Columns opened =
        new Columns(
            opened(columns, columns.lower(), -1),
            opened(columns, columns.upper(), 1),
            columns.types());
    boolean dropped = !opened.equals(columns);
    if ((dropped && action != Action.SOLVE) || impliesHugeBound(problem.withColumns(opened))) {
      throw new Declined(WHAT);
    } else if (!dropped) {
      return run.on(problem, monitor, stop);
    }
    StopSignal inner = new StopSignal();
    stop.whenRaised(() -> inner.raise(stop.reason().orElseThrow()));
    Watch watch = new Watch(monitor, columns, inner);
    Outcome outcome = run.on(problem.withColumns(opened), watch, inner);
    SolveStatus status = outcome.summary().status();
    if (watch.crossed
        || watch.crosses(outcome.arrays())
        || status == SolveStatus.UNBOUNDED
        || status == SolveStatus.INF_OR_UNB) {
      throw new Declined(WHAT);
    }
    return outcome;
  }

  private static boolean isWideInteger(Columns columns, int column) {
    return columns.isInteger(column)
        && Math.max(Math.abs(columns.lower().get(column)), Math.abs(columns.upper().get(column)))
            >= HUGE;
  }

  private static boolean isHuge(double bound) {
    return Math.abs(bound) >= HUGE && !RayCheck.isAbsent(bound);
  }

  /** A bound such as {@code x >= 2e9} stays, since no solution without it would keep it. */
  private static DoubleBuffer opened(Columns columns, DoubleBuffer bounds, int side) {
    double[] opened = new double[bounds.limit()];
    Arrays.setAll(
        opened,
        i ->
            columns.isInteger(i) && isHuge(bounds.get(i)) && side * bounds.get(i) > 0
                ? side * Double.POSITIVE_INFINITY
                : bounds.get(i));
    return DoubleBuffer.wrap(opened);
  }

  /** Whether HiGHS would work out a huge bound for an integer from the rows. */
  private static boolean impliesHugeBound(Problem problem) {
    Columns implied = ImpliedBounds.of(problem, PROPAGATION_ROUNDS);
    return IntStream.range(0, implied.count())
        .filter(implied::isInteger)
        .anyMatch(i -> isHuge(implied.lower().get(i)) || isHuge(implied.upper().get(i)));
  }

  /** Stops the search at the first solution that needs a dropped bound, and does not pass it on. */
  private static final class Watch extends ForwardingMonitor {
    private final Columns columns;
    private final StopSignal stop;
    private volatile boolean crossed;

    Watch(Monitor monitor, Columns columns, StopSignal stop) {
      super(monitor);
      this.columns = columns;
      this.stop = stop;
    }

    boolean crosses(Payload solution) {
      DoubleBuffer values = ((Bundle) solution).get(Section.VALUES);
      return IntStream.range(0, values.limit())
          .filter(columns::isInteger)
          .anyMatch(
              i ->
                  Math.abs(values.get(i)) >= HUGE
                      && (values.get(i) < columns.lower().get(i) - 0.5
                          || values.get(i) > columns.upper().get(i) + 0.5));
    }

    @Override
    public void incumbent(Progress progress, Payload solution) {
      if (crosses(solution)) {
        crossed = true;
        stop.raise("a dropped bound matters");
      } else if (!crossed) {
        super.incumbent(progress, solution);
      }
    }
  }
}
