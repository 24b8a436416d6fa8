package coptcluster.engine.scip;

import coptcluster.engine.Solver;
import coptcluster.engine.common.BundledLibrary;
import coptcluster.engine.common.ElasticRelaxation;
import coptcluster.engine.common.SolverRun;
import coptcluster.model.Hints;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The bundled SCIP. Only a run loads the library, so a daemon may ask it about parameters. */
public final class ScipSolver implements Solver {
  public static final EngineVersion VERSION = BundledLibrary.SCIP.version();

  private final Path folder;

  /** The library is looked for in {@code folder}, and unpacked there if it is missing. */
  public ScipSolver(Path folder) {
    this.folder = folder;
  }

  @Override
  public EngineVersion version() {
    return VERSION;
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    return ScipOptions.named(name);
  }

  /** SCIP's tolerance is relative, so only a small one holds a large bound to within FeasTol. */
  @Override
  public List<Parameters> otherWays(Problem problem) {
    Parameters plain = Parameters.NONE.with("Presolve", 0);
    return problem.isMip() ? List.of(plain, Parameters.NONE.with("FeasTol", 1e-9)) : List.of(plain);
  }

  @Override
  public Outcome run(Task task, Problem given, Hints hints, Monitor monitor, StopSignal stop) {
    SolverRun run = new SolverRun(task.parameters(), monitor, stop);
    ScipApi.load(folder);
    ScipOptions.warnOfUnused(run);
    Problem problem = ScipLimits.admit(given, run);
    return switch (task.action()) {
      case SOLVE -> new ScipSolve(run, problem, task.callbackContexts()).solve(hints, monitor);
      case SOLVE_LP -> new ScipSolve(run, problem.relaxation()).solve(hints, monitor);
      case COMPUTE_IIS -> new ScipIis(run, problem).compute();
      case FEAS_RELAX ->
          new ElasticRelaxation(
                  run,
                  problem,
                  hints.penalties(),
                  elastic -> new ScipSolve(run, elastic).solve(Hints.NONE, Monitor.NONE))
              .compute();
      case TUNE -> throw ScipLimits.unsupported("tuning");
      case READ, WRITE, FIND_CONFLICT, FIND_RELAXATION ->
          throw new IllegalStateException(task.action() + " reached the solver");
    };
  }
}
