package coptcluster.run;

import static java.util.Objects.requireNonNull;

import coptcluster.model.Action;
import coptcluster.model.Direction;
import coptcluster.model.Progress;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Task;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a task takes along from attempts that were disrupted: the time spent and the best solution.
 */
final class Carryover {
  /** An attempt that began, and after which the solve goes on. */
  private record Setback(Disruption disruption, String job, String node) {}

  private final Task task;
  private final Predicate<Solution> keepsLazyRows;
  private final List<Setback> setbacks = new ArrayList<>();
  private double spentSeconds;
  private @Nullable Solution best;

  Carryover(Task task, Predicate<Solution> keepsLazyRows) {
    this.task = task;
    this.keepsLazyRows = keepsLazyRows;
  }

  List<Disruption> disruptions() {
    return setbacks.stream().map(Setback::disruption).toList();
  }

  boolean hasSolution() {
    return best != null;
  }

  /** Takes in what a disrupted attempt had reached. */
  void add(Disruption disruption, JobResult reached) {
    setbacks.add(new Setback(disruption, reached.job(), reached.node()));
    Summary summary = reached.summary();
    spentSeconds += summary.figures().seconds();
    boolean solves = task.action() == Action.SOLVE || task.action() == Action.SOLVE_LP;
    if (solves
        && summary.hasSolution()
        && reached.arrays().has(Section.VALUES)
        && (best == null || BestSolution.replaces(summary.figures(), best.figures()))) {
      Solution found =
          new Solution(directed(summary.figures()), reached.arrays(), summary.engine());
      if (keepsLazyRows.test(found)) {
        best = found;
      }
    }
  }

  /** Call it after each attempt, whose callback may have added lazy rows. */
  void dropIfCutOff() {
    if (best != null && !keepsLazyRows.test(best)) {
      best = null;
    }
  }

  /**
   * A server of release 0.1.0 does not give the direction, but a model's own arrays do. Several
   * objectives have none, because the first may get worse as the solution gets better.
   */
  private Progress directed(Progress figures) {
    return figures.direction() == Direction.UNKNOWN
            && task.model() instanceof Bundle model
            && !ProblemPacking.hasSeveralObjectives(model)
        ? figures.withDirection(Direction.of((int) model.get(Section.OBJECTIVE).get(0)))
        : figures;
  }

  Task nextTask() {
    Task next = best == null ? task : task.withStart(best.arrays());
    return next.withParameters(
            task.action() == Action.TUNE
                ? task.parameters().afterTuningFor(spentSeconds)
                : task.parameters().afterSpending(spentSeconds))
        .withFailedOver(setbacks.stream().anyMatch(each -> each.disruption.isFailover()));
  }

  /** Tells the user of the attempt that is about to start. */
  String describeRestart(String node) {
    Setback last = setbacks.get(setbacks.size() - 1);
    String what =
        switch (last.disruption) {
          case ABSENCE -> " was stopped because this client was away";
          case CRASH -> " crashed on " + last.node;
          default -> " was lost with " + last.node;
        };
    return "job "
        + last.job
        + what
        + "; "
        + Attempt.describeStart(
            setbacks.size() + 1, node, best == null ? Double.NaN : best.figures().objective());
  }

  /**
   * The last attempt's result as that of the whole task, which is never worse than an earlier
   * one's. If the last never began, the job before it is the one that is named.
   */
  JobResult merge(JobResult last) {
    if (setbacks.isEmpty()) {
      return last;
    }
    Optional<Summary> instead =
        best == null
            ? Optional.empty()
            : BestSolution.insteadOf(last.summary(), best.figures(), best.engine());
    Summary summary = instead.orElse(last.summary());
    Progress figures = summary.figures();
    boolean began = last.attempts() > 0;
    Setback before = setbacks.get(setbacks.size() - 1);
    return new JobResult(
        began ? last.job() : before.job,
        began ? last.node() : before.node,
        last.engine(),
        summary
            .withFigures(
                new Progress(
                    figures.seconds() + spentSeconds,
                    figures.objective(),
                    figures.bound(),
                    figures.direction()))
            .withWarnings(warnings(began ? setbacks : setbacks.subList(0, setbacks.size() - 1))),
        instead.isPresent() ? requireNonNull(best).arrays() : last.arrays(),
        last.stopReason(),
        last.attempts() + setbacks.size());
  }

  private static List<String> warnings(List<Setback> restarts) {
    List<String> lostNodes = new ArrayList<>();
    Set<String> causes = new LinkedHashSet<>();
    for (Setback each : restarts) {
      switch (each.disruption) {
        case ABSENCE -> causes.add("this client was away");
        case CRASH -> causes.add("its solver crashed");
        default -> lostNodes.add(each.node);
      }
    }
    if (!lostNodes.isEmpty()) {
      causes.add("losing " + String.join(" and ", lostNodes));
    }
    return causes.stream().map(cause -> "the solve was started again after " + cause).toList();
  }
}
