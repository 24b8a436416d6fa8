package coptcluster.engine.highs;

import coptcluster.engine.Solver;
import coptcluster.engine.common.BundledLibrary;
import coptcluster.engine.common.ElasticRelaxation;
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
import java.util.function.Supplier;

/** HiGHS. Only a run loads the library, and a process can hold only one version. */
public final class HighsSolver implements Solver {
  public static final String NAME = "highs";

  /** That of the bundled library. */
  public static final EngineVersion VERSION = BundledLibrary.HIGHS.version();

  /** Versions after the bundled one refuse a smaller value. */
  private static final double LATER_LEAST_PDLP_TOLERANCE = 1e-10;

  private final EngineVersion version;
  private final Supplier<Path> library;

  /** The bundled library is looked for in {@code folder}, and unpacked there if it is missing. */
  public HighsSolver(Path folder) {
    this(VERSION, () -> BundledLibrary.HIGHS.unpack(folder));
  }

  private HighsSolver(EngineVersion version, Supplier<Path> library) {
    this.version = version;
    this.library = library;
  }

  /** On a library that has passed a {@link HighsTrial}. */
  public static HighsSolver installed(Path library, String version) {
    return new HighsSolver(new EngineVersion(NAME, version), () -> library);
  }

  @Override
  public EngineVersion version() {
    return version;
  }

  private void loadLibrary() {
    EngineVersion loaded = HighsApi.load(library);
    if (!loaded.equals(version)) {
      throw new IllegalStateException("this process has " + loaded + ", and not " + version);
    }
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    return HighsParameter.named(name).map(HighsParameter::info).map(this::inThisVersion);
  }

  private ParameterInfo inThisVersion(ParameterInfo info) {
    boolean narrowed = info.name().equals("PDLPTol") && version.isAtLeast("1.13");
    return narrowed
        ? new ParameterInfo(
            info.name(), false, info.defaultValue(), LATER_LEAST_PDLP_TOLERANCE, info.maximum())
        : info;
  }

  @Override
  public Outcome run(Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
    HighsLimits.requireSupported(problem.extensions());
    if (task.isSteered()) {
      throw HighsLimits.unsupported("callbacks that steer the search");
    }
    loadLibrary();
    return new HugeBounds(task, problem)
        .run(
            (rest, safe, listener, signal) -> act(rest, safe, hints, listener, signal),
            monitor,
            stop);
  }

  @Override
  public boolean asksCallbacks() {
    return false;
  }

  @Override
  public boolean rangesAnyBasis() {
    return true;
  }

  /** Nearly all of them come from its presolve. */
  @Override
  public boolean isBestCheckedByItself() {
    return true;
  }

  @Override
  public List<Parameters> otherWays(Problem problem) {
    if (problem.objective().quadratic().count() > 0) {
      return HighsRegularization.otherWays();
    }
    Parameters plain = Parameters.NONE.with("Presolve", 0);
    return List.of(problem.isMip() ? plain : plain.with("LpMethod", 1));
  }

  private static Outcome act(
      Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
    HighsRun run = new HighsRun(task.parameters(), monitor, stop);
    HighsLimits.checkLargeValues(problem, run::warn);
    return switch (task.action()) {
      case SOLVE -> new HighsSolve(run, problem, true).solve(hints, monitor);
      case SOLVE_LP -> new HighsSolve(run, problem, false).solve(hints, monitor);
      case COMPUTE_IIS -> new HighsIis(run, problem).compute();
      case FEAS_RELAX ->
          new ElasticRelaxation(
                  run,
                  problem,
                  hints.penalties(),
                  elastic -> new HighsSolve(run, elastic, true).solve(Hints.NONE, Monitor.NONE))
              .compute();
      case TUNE -> throw HighsLimits.onlyInCopt("tuning");
      case READ, WRITE, FIND_CONFLICT, FIND_RELAXATION ->
          throw new IllegalStateException(task.action() + " reached the solver");
    };
  }
}
