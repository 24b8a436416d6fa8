package coptcluster.engine;

import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Names;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.check.Mentions;
import coptcluster.model.check.ParameterCheck;
import coptcluster.model.check.SolutionCheck;
import coptcluster.model.format.ModelFile;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Adds to an engine what clients without our readers need: files parsed and written, solutions
 * checked, and names in messages. Parsing and writing take heap in proportion to the file, so the
 * daemon leaves those to a worker.
 */
public final class FileEngine implements Engine {
  private final Engine engine;

  public FileEngine(Engine engine) {
    this.engine = engine;
  }

  @Override
  public EngineVersion version() {
    return engine.version();
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    return engine.parameter(name);
  }

  @Override
  public Outcome run(Task task, Monitor monitor, StopSignal stop) {
    try {
      if (task.action().isConversion()) {
        return FileConversion.needsSolver(task)
            ? engine.run(task, monitor, stop)
            : FileConversion.run(task, null);
      } else if (task.hasTextModel()) {
        return runFile(task, monitor, stop);
      } else if (task.action().explains()) {
        return explainArrays(task, monitor, stop);
      } else if (task.checkSolution() && task.fileFormat().isEmpty()) {
        return runChecked(task, monitor, stop);
      }
      return engine.run(task, monitor, stop);
    } catch (IOException e) {
      throw unusableFiles(e);
    }
  }

  /** Runs a task with a text model, which an {@link Action#READ} has turned into {@code read}. */
  public Outcome runRead(Task task, Outcome read, Monitor monitor, StopSignal stop) {
    try (MappedBundles bundles = new MappedBundles()) {
      Bundle model = bundles.open(read.arrays());
      Problem problem = ProblemPacking.unpack(model).problem();
      ModelFile file = new ModelFile(problem, NamePacking.unpack(model), read.summary().warnings());
      return runModel(task, file, monitor, stop);
    } catch (IOException e) {
      throw unusableFiles(e);
    }
  }

  private static Refusal unusableFiles(IOException e) {
    return new Refusal(ErrorCode.STORAGE, "the server cannot use the job's files: " + e, e);
  }

  private Outcome runFile(Task task, Monitor monitor, StopSignal stop) throws IOException {
    // A mistyped parameter should not have to wait for a large file.
    ParameterCheck.checked(task.parameters(), version(), this::parameter);
    return runModel(task, JobFile.readModel(task), monitor, stop);
  }

  private Outcome runModel(Task task, ModelFile read, Monitor monitor, StopSignal stop) {
    if (task.action().explains()) {
      Outcome explained =
          new ExplainingRun(engine, task, monitor).run(read.problem(), read.names(), stop);
      return new Outcome(explained.summary().withWarnings(read.warnings()), explained.arrays());
    }
    List<String> warnings = new ArrayList<>(read.warnings());
    Task packed = task.onProblem(ProblemPacking.pack(read.problem(), Hints.NONE));
    Naming naming = new Naming(monitor, NamePacking.join(read.names().columns()), read.warnings());
    Outcome outcome = runNamed(packed, read::names, naming, stop);
    warnings.addAll(violations(task, read.problem(), read.names(), outcome));
    return new Outcome(outcome.summary().withWarnings(warnings), naming.named(outcome.arrays()));
  }

  private Outcome explainArrays(Task task, Monitor monitor, StopSignal stop) throws IOException {
    task.requireExplainable();
    try (MappedBundles bundles = new MappedBundles()) {
      Bundle model = bundles.open(task.model());
      Problem problem = FileConversion.validated(model).problem();
      return runModel(
          task, new ModelFile(problem, NamePacking.unpack(model), List.of()), monitor, stop);
    }
  }

  private Outcome runNamed(Task task, Supplier<Names> names, Monitor monitor, StopSignal stop) {
    return RewordedRun.of(
        Mentions.byName(names), monitor, listener -> engine.run(task, listener, stop));
  }

  private Outcome runChecked(Task task, Monitor monitor, StopSignal stop) throws IOException {
    try (MappedBundles bundles = new MappedBundles()) {
      Bundle model = bundles.open(task.model());
      Outcome outcome =
          runNamed(task.onProblem(model), () -> NamePacking.unpack(model), monitor, stop);
      Problem problem = ProblemPacking.unpack(model).problem();
      List<String> found = violations(task, problem, NamePacking.unpack(model), outcome);
      return new Outcome(outcome.summary().withWarnings(found), outcome.arrays());
    }
  }

  private static List<String> violations(Task task, Problem problem, Names names, Outcome outcome) {
    if (!outcome.summary().hasSolution()) {
      return List.of();
    }
    return SolutionCheck.violations(
        problem,
        names,
        ((Bundle) outcome.arrays()).get(Section.VALUES),
        outcome.summary().figures().objective(),
        task.parameters(),
        task.action() == Action.SOLVE);
  }

  /** Names the columns of incumbents and provisional answers, which outlive a killed worker. */
  private static final class Naming extends ForwardingMonitor {

    private final ByteBuffer columnNames;
    private final List<String> readerWarnings;

    Naming(Monitor monitor, ByteBuffer columnNames, List<String> readerWarnings) {
      super(monitor);
      this.columnNames = columnNames;
      this.readerWarnings = readerWarnings;
    }

    Bundle named(Payload arrays) {
      return ((Bundle) arrays).toBuilder().put(Section.COLUMN_NAMES, columnNames).build();
    }

    @Override
    public void incumbent(Progress progress, Payload solution) {
      super.incumbent(progress, named(solution));
    }

    @Override
    public void provisional(Outcome outcome, double seconds) {
      super.provisional(
          new Outcome(outcome.summary().withWarnings(readerWarnings), named(outcome.arrays())),
          seconds);
    }
  }
}
