package coptcluster.run;

import coptcluster.model.Checked;
import coptcluster.model.Progress;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a task takes along from attempts that were lost: the time spent and the best solution. */
final class Carryover {
  private final Task task;
  private final List<String> lostNodes = new ArrayList<>();
  private double spentSeconds;
  private JobStream.@Nullable Incumbent best;

  Carryover(Task task) {
    this.task = task;
  }

  int attempts() {
    return lostNodes.size();
  }

  void add(String node, double seconds, JobStream.@Nullable Incumbent incumbent) {
    lostNodes.add(node);
    spentSeconds += seconds;
    if (incumbent != null && !beats(incumbent.figures().objective())) {
      best = incumbent;
    }
  }

  Task nextTask() {
    Task next = best == null ? task : task.withStart(best.arrays());
    return next.withParameters(task.parameters().afterSpending(spentSeconds));
  }

  Wire.JobOrder nextOrder() {
    return Messages.toWire(nextTask()).toBuilder().setFailedOver(!lostNodes.isEmpty()).build();
  }

  String describeMove(String node) {
    return "attempt "
        + (attempts() + 1)
        + " starts on "
        + node
        + (best == null ? "" : " from the best solution so far, " + best.figures().objective());
  }

  /** The last attempt's result as that of the whole task: never worse than what was streamed. */
  JobResult merge(JobResult last) {
    if (lostNodes.isEmpty()) {
      return last;
    }
    Summary summary = last.summary();
    Progress figures = summary.figures();
    double objective = figures.objective();
    Bundle arrays = last.arrays();
    if (best != null && beats(objective)) {
      objective = best.figures().objective();
      arrays = best.arrays();
      // What was checked is the last attempt's solution, and not this one.
      summary = summary.withChecked(Checked.NOTHING).withEngine(best.engine());
    }
    Summary whole =
        summary
            .withFigures(new Progress(figures.seconds() + spentSeconds, objective, figures.bound()))
            .withWarnings(
                List.of(
                    "the solve moved to another node after losing "
                        + String.join(" and ", lostNodes)));
    return new JobResult(
        last.job(),
        last.node(),
        last.engine(),
        whole,
        arrays,
        last.stopReason(),
        last.attempts() + attempts());
  }

  /** Whether the kept solution is better than one with this objective, or NaN for none. */
  private boolean beats(double objective) {
    if (best == null) {
      return false;
    } else if (Double.isNaN(objective)) {
      return true;
    }
    // A file that only the engine reads does not tell us its direction.
    return task.model() instanceof Bundle model
        && model.get(Section.OBJECTIVE).get(0) * (objective - best.figures().objective()) > 0;
  }
}
