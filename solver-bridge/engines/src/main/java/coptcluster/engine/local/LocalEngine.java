package coptcluster.engine.local;

import coptcluster.engine.Engine;
import coptcluster.engine.FileConversion;
import coptcluster.engine.MappedBundles;
import coptcluster.engine.Solver;
import coptcluster.engine.steering.Steering;
import coptcluster.engine.verdict.CheckedSolver;
import coptcluster.model.Action;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.OneSidedRows;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.check.ParameterCheck;
import coptcluster.model.check.ProblemValidator;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.CallbackPacking;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs a solver in this process, and does for it all that is the same for every solver. */
public final class LocalEngine implements Engine {
  private final Solver solver;
  private final Solver careful;

  /** An engine whose verdicts only the same solver can put to a second search. */
  public LocalEngine(Solver solver) {
    this(solver, List.of());
  }

  /** The {@code peers} are other solvers that may run in this process, to check this one. */
  public LocalEngine(Solver solver, List<Solver> peers) {
    this.solver = solver;
    careful = new IndicatorRewriting(new TrapRemoval(new CheckedSolver(solver, peers)));
  }

  @Override
  public EngineVersion version() {
    return solver.version();
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    return Parameters.obeyedByServer(name).or(() -> solver.parameter(name));
  }

  @Override
  public Outcome run(Task task, Monitor monitor, StopSignal stop) {
    Task checked = task.withParameters(forSolver(task));
    try {
      if (task.action().isConversion()) {
        return FileConversion.run(checked, solver);
      } else if (task.fileFormat().isEmpty()) {
        return runArrays(checked, monitor, stop);
      }
      if (task.isSteered() && task.action() == Action.SOLVE) {
        throw new Refusal(
            ErrorCode.UNSUPPORTED,
            "a callback cannot steer the solve of a .%s file; use .mps or .lp"
                .formatted(task.fileFormat()));
      }
      // We cannot read such a file, so there is nothing to check its answer against.
      Parameters unchecked = checked.parameters().without(Parameters.CONFIRM_TIME.name());
      if (solver.parameter(Parameters.OBJECTIVES_TIME_LIMIT.name()).isEmpty()) {
        unchecked = StageParameters.forOneObjective(unchecked);
      }
      Outcome outcome = runFile(checked.withParameters(unchecked), monitor, stop);
      return new Outcome(outcome.summary().withEngine(version().toString()), outcome.arrays());
    } catch (IOException e) {
      throw new Refusal(ErrorCode.STORAGE, "the server cannot read the job's files: " + e, e);
    }
  }

  /** A solver that tunes by itself also gets those of the tuner's parameters that it has. */
  private Parameters forSolver(Task task) {
    Parameters kept = checked(task.parameters());
    if (task.action() == Action.TUNE) {
      for (Map.Entry<String, Double> given : task.parameters().asMap().entrySet()) {
        Optional<ParameterInfo> own = solver.parameter(given.getKey());
        kept = own.isPresent() ? kept.with(own.get().name(), given.getValue()) : kept;
      }
    }
    return kept;
  }

  private Parameters checked(Parameters parameters) {
    return ParameterCheck.checked(parameters, version(), this::parameter).forOneSolve();
  }

  private Outcome runArrays(Task task, Monitor monitor, StopSignal stop) throws IOException {
    try (MappedBundles bundles = new MappedBundles()) {
      ProblemPacking.Unpacked unpacked = ProblemPacking.unpack(bundles.open(task.model()));
      Problem problem = unpacked.problem();
      Hints hints = unpacked.hints();
      ProblemValidator.validate(problem, hints);
      monitor.loaded(problem.matrix().entryCount());
      Payload start = task.start();
      OneSidedRows lazyRows = OneSidedRows.NONE;
      if (start != null) {
        Bundle earlier = bundles.open(start);
        hints = WarmStart.hints(task.action(), problem, hints, earlier);
        lazyRows = CallbackPacking.lazyRows(earlier);
      }
      boolean steered =
          (task.isSteered() || lazyRows.count() > 0)
              && task.action() == Action.SOLVE
              && problem.isMip();
      Task posed = steered ? task : task.withCallback(Set.of());
      Steering.Search search =
          steered ? new Steering(this::search, problem, lazyRows)::run : this::search;
      StagedRun.Single single = onTime(search);
      return problem.objectives().count() == 0
          ? single.run(
              posed.withParameters(StageParameters.forOneObjective(task.parameters())),
              problem,
              hints,
              monitor,
              stop)
          : new StagedRun(single, posed, problem, monitor, stop).run(hints, this::checked);
    }
  }

  private Outcome search(
      Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
    int[] semis = SemiColumns.find(problem.columns());
    return semis.length == 0
        ? careful.run(task, problem, hints, monitor, stop)
        : new SemiContinuousRun(careful, new SemiColumns(problem, semis), monitor, stop)
            .run(task, hints);
  }

  private static StagedRun.Single onTime(Steering.Search search) {
    return (task, problem, hints, monitor, stop) ->
        runSingle(search, task, problem, hints, monitor, stop);
  }

  private static Outcome runSingle(
      Steering.Search search,
      Task task,
      Problem problem,
      Hints hints,
      Monitor monitor,
      StopSignal stop) {
    Direction direction = problem.objective().maximize() ? Direction.MAXIMIZE : Direction.MINIMIZE;
    SteadyTimeLimit.Attempt attempt =
        (next, earlier, listener, signal) -> {
          Hints starts = WarmStart.resumed(next.action(), problem, hints, earlier);
          DirectedMonitor directing = new DirectedMonitor(listener, direction);
          return directing.directed(search.run(next, problem, starts, directing, signal));
        };
    return new SteadyTimeLimit(task, SteadyTimeLimit.Clocks.SYSTEM).run(attempt, monitor, stop);
  }

  private Outcome runFile(Task task, Monitor monitor, StopSignal stop) throws IOException {
    FileFormat format = FileUse.SOLVE.fromWire(task.fileFormat());
    if (!format.kind().isEngineModel()) {
      throw new Refusal(ErrorCode.UNSUPPORTED, "a solver is given MPS and LP only as arrays");
    }
    // The library tells the format by the extension, which a spool file does not have.
    Path file = Files.createTempFile("model", "." + format.toWire());
    try {
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        task.model().writeTo(channel);
      }
      return new SteadyTimeLimit(task, SteadyTimeLimit.Clocks.SYSTEM)
          .run(
              (next, earlier, listener, signal) -> solver.runFile(next, file, listener, signal),
              monitor,
              stop);
    } finally {
      Files.deleteIfExists(file);
    }
  }
}
