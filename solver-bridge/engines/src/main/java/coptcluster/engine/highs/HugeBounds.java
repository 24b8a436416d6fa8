package coptcluster.engine.highs;

import coptcluster.engine.Declined;
import coptcluster.engine.ForwardingMonitor;
import coptcluster.engine.Sequel;
import coptcluster.engine.common.RayProblem;
import coptcluster.model.Action;
import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.check.RayCheck;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps huge column bounds from HiGHS's MIP solver. Version 1.12 crashes, hangs or errs on such
 * bounds of integers, and 1.16.1 still errs. Its presolve makes integers of continuous columns too.
 *
 * <p>Such a bound usually stands for infinity, so the problem is solved without it. That is sound:
 * a relaxation's optimum that keeps the bound is the problem's own, and if the relaxation is
 * infeasible so is the problem. Where the bounds turn out to matter, the continuous columns get
 * theirs back, and if that is not enough HiGHS declines.
 */
final class HugeBounds {
  /** Well under 2^31, since presolve multiplies and adds bounds. */
  private static final double HUGE = 1e8;

  /** One run of HiGHS. */
  @FunctionalInterface
  interface Run {
    Outcome on(Task task, Problem problem, Monitor monitor, StopSignal stop);
  }

  private final Task task;
  private final Problem problem;
  private final Columns columns;
  private final long startNanos = System.nanoTime();
  private double best = Double.NaN;

  HugeBounds(Task task, Problem problem) {
    this.task = task;
    this.problem = problem;
    columns = problem.columns().withBinaryBounds();
  }

  Outcome run(Run run, Monitor monitor, StopSignal stop) {
    if (task.action() == Action.SOLVE_LP || !problem.isMip()) {
      return run.on(task, problem, monitor, stop);
    }
    // An IIS and a relaxation speak of each bound, so none can be left out.
    List<Columns> trials =
        task.action() == Action.SOLVE
            ? Stream.of(opened(column -> true), opened(columns::isInteger)).distinct().toList()
            : List.of(columns);
    for (Columns trial : trials) {
      if (hasHugeInteger(trial)) {
        break;
      } else if (trial.equals(columns) && trials.size() == 1) {
        return run.on(task, problem, monitor, stop);
      }
      Optional<Outcome> outcome = tryWith(trial, run, monitor, stop);
      if (outcome.isPresent()) {
        return outcome.get();
      }
    }
    throw new Declined("integer columns that may reach 1e8");
  }

  /** Empty if a bound that was left out matters. */
  private Optional<Outcome> tryWith(Columns trial, Run run, Monitor monitor, StopSignal stop) {
    double spent = spent();
    StopSignal inner = new StopSignal();
    stop.whenRaised(() -> inner.raise(stop.reason().orElseThrow()));
    Progress soFar = new Progress(spent, best, Double.NaN);
    Watch watch = new Watch(new Sequel(monitor, soFar, problem.objective().maximize()), inner);
    Task rest = task.withParameters(task.parameters().afterSpending(spent));
    Problem opened = problem.withColumns(trial);
    Outcome outcome = run.on(rest, opened, watch, inner);
    return watch.crossed
            || crosses(outcome.arrays())
            || (!trial.equals(columns) && isEndless(opened, outcome.summary().status(), run, stop))
        ? Optional.empty()
        : Optional.of(outcome);
  }

  /** HiGHS calls some unbounded MIPs optimal, and the checks see no ray where a bound ends it. */
  private boolean isEndless(Problem opened, SolveStatus status, Run run, StopSignal stop) {
    if (status != SolveStatus.OPTIMAL) {
      return status == SolveStatus.UNBOUNDED || status == SolveStatus.INF_OR_UNB;
    }
    double seconds =
        task.parameters().afterSpending(spent()).get(Parameters.TIME_LIMIT).orElse(1e9);
    Task quiet =
        task.withParameters(
            Parameters.NONE.with("Logging", 0).with(Parameters.TIME_LIMIT, seconds));
    Outcome ray = run.on(quiet, RayProblem.of(opened, new BitSet()), Monitor.NONE, stop);
    return RayCheck.improvesWithoutEnd(opened, ((Bundle) ray.arrays()).get(Section.VALUES));
  }

  private double spent() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  private Columns opened(IntPredicate chosen) {
    return new Columns(
        opened(columns.lower(), -1, chosen), opened(columns.upper(), 1, chosen), columns.types());
  }

  /** A bound such as {@code x >= 2e9} stays, since no solution without it would keep it. */
  private static DoubleBuffer opened(DoubleBuffer bounds, int side, IntPredicate chosen) {
    int[] huge =
        IntStream.range(0, bounds.limit())
            .filter(i -> isHuge(bounds.get(i)) && side * bounds.get(i) > 0 && chosen.test(i))
            .toArray();
    DoubleBuffer opened = huge.length == 0 ? bounds : Buffers.copy(bounds);
    Arrays.stream(huge).forEach(i -> opened.put(i, side * Double.POSITIVE_INFINITY));
    return opened;
  }

  private static boolean isHuge(double bound) {
    return Math.abs(bound) >= HUGE && !RayCheck.isAbsent(bound);
  }

  /** Whether an integer has a huge bound, or HiGHS would work one out from the rows. */
  private boolean hasHugeInteger(Columns trial) {
    int[] wide =
        IntStream.range(0, trial.count())
            .filter(
                i ->
                    trial.isInteger(i)
                        && Math.max(-trial.lower().get(i), trial.upper().get(i)) >= HUGE)
            .toArray();
    Columns implied = wide.length == 0 ? trial : ImpliedBounds.of(problem.withColumns(trial));
    return Stream.of(trial, implied)
        .anyMatch(
            each ->
                Arrays.stream(wide)
                    .anyMatch(i -> isHuge(each.lower().get(i)) || isHuge(each.upper().get(i))));
  }

  private boolean crosses(Payload solution) {
    DoubleBuffer values = ((Bundle) solution).get(Section.VALUES);
    return IntStream.range(0, values.limit())
        .filter(i -> Math.abs(values.get(i)) >= HUGE)
        .anyMatch(
            i ->
                Math.max(
                        columns.lower().get(i) - values.get(i),
                        values.get(i) - columns.upper().get(i))
                    > 1e-5);
  }

  /** Stops the search at the first solution that needs a dropped bound, and does not pass it on. */
  private final class Watch extends ForwardingMonitor {
    private final StopSignal stop;
    private volatile boolean crossed;

    Watch(Monitor monitor, StopSignal stop) {
      super(monitor);
      this.stop = stop;
    }

    @Override
    public void incumbent(Progress progress, Payload solution) {
      if (crosses(solution)) {
        crossed = true;
        stop.raise(StopReason.by("a dropped bound matters"));
      } else if (!crossed) {
        if (Sequel.isBetter(progress.objective(), best, problem.objective().maximize())) {
          best = progress.objective();
        }
        super.incumbent(progress, solution);
      }
    }
  }
}
