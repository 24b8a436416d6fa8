package coptcluster.tool.shell;

import coptcluster.model.Action;
import coptcluster.model.Basis;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Penalties;
import coptcluster.model.Refusal;
import coptcluster.model.SparseVectors;
import coptcluster.model.format.draft.DraftVectors;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Task;
import coptcluster.run.JobResult;
import coptcluster.solving.ModelSource;
import coptcluster.tool.terminal.ModelInput;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The model that the shell has read, with what steers its next run and the results of the last. */
final class ShellModel {
  private final ModelInput input;
  private final Map<Action, JobResult> results = new EnumMap<>(Action.class);
  private final List<SparseVectors> starts = new ArrayList<>();
  private Basis basis = Basis.NONE;

  ShellModel(ModelInput input) {
    this.input = input;
  }

  ModelInput input() {
    return input;
  }

  ModelSource.Parsed parsed() {
    if (input.source() instanceof ModelSource.Parsed parsed) {
      return parsed;
    }
    throw new Refusal(
        ErrorCode.UNSUPPORTED,
        "only the engine reads this model's format, so it can be solved but not inspected; use .mps or .lp");
  }

  void addStart(SparseVectors start) {
    starts.add(start);
  }

  void setBasis(Basis given) {
    basis = given;
  }

  SparseVectors firstStart() {
    return starts.stream()
        .filter(start -> start.entryCount() > 0)
        .findFirst()
        .orElseThrow(
            () -> new Refusal(ErrorCode.INVALID, "there is no solution, and no start was read"));
  }

  /** The basis that the last solve left or else the one that waits for the next. */
  Basis basis() {
    boolean left =
        result(Action.SOLVE)
            .filter(result -> result.arrays().has(Section.COLUMN_BASIS))
            .isPresent();
    if (!left && !basis.isEmpty()) {
      return basis;
    }
    Bundle arrays = require(Action.SOLVE, "basis", "optimize").arrays();
    if (!left) {
      throw new Refusal(
          ErrorCode.INVALID, "there is no basis: only simplex and crossover leave one, for an LP");
    }
    return new Basis(arrays.get(Section.COLUMN_BASIS), arrays.get(Section.ROW_BASIS));
  }

  void reset() {
    results.clear();
    starts.clear();
    basis = Basis.NONE;
  }

  /**
   * The next run. The last result of its kind goes now, so that a failed run cannot leave it
   * standing.
   */
  Task begin(Action action, Parameters parameters, Penalties penalties) {
    results.remove(action.resultKind());
    if (!(input.source() instanceof ModelSource.Parsed parsed)) {
      return input.named(input.source().task(action, parameters, List.of()));
    }
    DraftVectors all = new DraftVectors();
    starts.forEach(start -> all.copy(start, 0));
    Hints hints = new Hints(all.finish(), basis, penalties);
    return input.named(
        new ModelSource.Parsed(parsed.problem(), hints, parsed.names())
            .task(action, parameters, List.of()));
  }

  /** Checks a result and keeps it. Starts last until a solve has found a solution. */
  JobResult accept(Task task, JobResult received) {
    JobResult result = input.source().checked(received, task, List.of());
    results.put(task.action().resultKind(), result);
    if (result.summary().hasSolution()) {
      basis = Basis.NONE;
      if (task.action() == Action.SOLVE) {
        starts.clear();
      }
    }
    return result;
  }

  /** Whether a run should go on from the last solution. */
  boolean hasSolution() {
    return result(Action.SOLVE).filter(result -> result.summary().hasSolution()).isPresent();
  }

  Optional<JobResult> result(Action action) {
    return Optional.ofNullable(results.get(action));
  }

  JobResult require(Action action, String what, String command) {
    return result(action)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.INVALID,
                    "there is no " + what + " yet; run '" + command + "' first"));
  }
}
