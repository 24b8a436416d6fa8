package coptcluster.server.compound;

import coptcluster.engine.Engine;
import coptcluster.engine.MappedBundles;
import coptcluster.model.Action;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.io.IOException;

/** Finds out what kind of model a task has. Calls block. */
public final class ModelKinds {
  /** The worker that reads a file holds no token, so its memory has a limit of its own. */
  private static final int MAX_READER_MEGABYTES = 2_048;

  private ModelKinds() {}

  /** A bad model is of an unknown kind, and its solve says what is wrong with it. */
  public static ModelKind of(Task solve, Engine reader, StopSignal stop) {
    try {
      if (solve.fileFormat().isEmpty()) {
        return of(solve.model(), solve.action());
      } else if (!solve.hasTextModel()) {
        return ModelKind.UNKNOWN;
      }
      Parameters limit = Parameters.NONE.with(Parameters.MEM_LIMIT, MAX_READER_MEGABYTES);
      Task read =
          Task.of(Action.READ, solve.model(), limit).withFile(solve.fileFormat(), solve.fileName());
      try (Outcome arrays = reader.run(read, Monitor.NONE, stop)) {
        return of(arrays.arrays(), solve.action());
      }
    } catch (Refusal | IOException e) {
      return ModelKind.UNKNOWN;
    }
  }

  private static ModelKind of(Payload packed, Action action) throws IOException {
    try (MappedBundles bundles = new MappedBundles()) {
      Bundle bundle = bundles.open(packed);
      if (ProblemPacking.hasSeveralObjectives(bundle)) {
        return ModelKind.SEVERAL_OBJECTIVES;
      }
      Problem problem = ProblemPacking.unpack(bundle).problem();
      if (action != Action.SOLVE_LP && problem.isMip()) {
        return ModelKind.MIP;
      }
      return problem.extensions().isLinear() && problem.objective().quadratic().count() == 0
          ? ModelKind.LP
          : ModelKind.NONLINEAR;
    }
  }
}
