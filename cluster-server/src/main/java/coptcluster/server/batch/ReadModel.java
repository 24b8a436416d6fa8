package coptcluster.server.batch;

import coptcluster.engine.Engine;
import coptcluster.engine.MappedBundles;
import coptcluster.engine.verdict.Feasibility;
import coptcluster.model.Action;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.server.compound.ModelKind;
import coptcluster.server.racing.Referee;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A task's model, as the home of a race or a tuning run has read it. Calls block. */
final class ReadModel implements AutoCloseable {
  /** The worker that reads a file holds no token, so its memory has a limit of its own. */
  private static final int MAX_READER_MEGABYTES = 2_048;

  private final MappedBundles bundles = new MappedBundles();
  private Payload arrays = Bundle.EMPTY;
  private ModelKind kind = ModelKind.UNKNOWN;
  private @Nullable Feasibility feasibility;

  /** A bad model is of an unknown kind, and its solve says what is wrong with it. */
  ReadModel(Task solve, Engine reader, StopSignal stop) {
    try {
      if (solve.fileFormat().isEmpty()) {
        arrays = solve.model().retain();
      } else if (solve.hasTextModel()) {
        Parameters limit = Parameters.NONE.with(Parameters.MEM_LIMIT, MAX_READER_MEGABYTES);
        Task read =
            Task.of(Action.READ, solve.model(), limit)
                .withFile(solve.fileFormat(), solve.fileName());
        arrays = reader.run(read, Monitor.NONE, stop).arrays();
      }
      examine(ProblemPacking.unpack(bundles.open(arrays)).problem(), solve);
    } catch (Refusal | IOException | IndexOutOfBoundsException e) {
      kind = ModelKind.UNKNOWN;
    }
  }

  private void examine(Problem problem, Task solve) {
    if (problem.objectives().count() > 0) {
      kind = ModelKind.SEVERAL_OBJECTIVES;
      return;
    }
    boolean linear =
        problem.extensions().isLinear() && problem.objective().quadratic().count() == 0;
    boolean relaxed = solve.action() == Action.SOLVE_LP;
    kind =
        !relaxed && problem.isMip() ? ModelKind.MIP : linear ? ModelKind.LP : ModelKind.NONLINEAR;
    feasibility = relaxed ? null : new Feasibility(problem, solve.parameters());
  }

  ModelKind kind() {
    return kind;
  }

  /** An engine has validated the model by the time that there is a solution of it. */
  Referee.Ruling check(double objective, Payload solution) {
    if (feasibility == null) {
      return Referee.Ruling.UNKNOWN;
    }
    try (MappedBundles found = new MappedBundles()) {
      return feasibility.holds(found.open(solution).get(Section.VALUES), objective)
          ? Referee.Ruling.HOLDS
          : Referee.Ruling.FAILS;
    } catch (IOException e) {
      return Referee.Ruling.UNKNOWN;
    }
  }

  @Override
  public void close() {
    feasibility = null;
    bundles.close();
    arrays.close();
  }
}
