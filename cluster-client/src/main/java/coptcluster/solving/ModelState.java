package coptcluster.solving;

import coptcluster.editing.EditableProblem;
import coptcluster.editing.Layout;
import coptcluster.editing.LinearRow;
import coptcluster.editing.Part;
import coptcluster.editing.ProblemLoader;
import coptcluster.editing.Roster;
import coptcluster.editing.Snapshots;
import coptcluster.editing.Starts;
import coptcluster.editing.Variable;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Names;
import coptcluster.model.Penalties;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One model's life. Every change passes through here, so that the results know whether the problem
 * is still theirs. For one thread at a time, but for {@link #interrupt}, {@link #close} and the end
 * of a run.
 */
public final class ModelState {
  /** Programs written for COPT leave their models to the collector, and the server keeps each. */
  private static final Cleaner FORGOTTEN = Cleaner.create();

  private final ClusterSession session;
  private final BooleanSupplier sessionClosed;
  private final RemoteModel remote;
  private final EditableProblem problem;
  private final ModelParameters parameters;
  private final Starts starts = new Starts();
  private final Listeners listeners = new Listeners();
  private final Set<String> requestedAttributes = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private ModelSource.@Nullable PassedThrough engineFile;
  private List<String> readerWarnings = List.of();

  /** The name of the file that the model was read from, or empty. */
  private String fileName = "";

  /** The run that the next one starts from. It outlasts the results. */
  private @Nullable KeptRun lastStart;

  private volatile RunResults results = RunResults.NEVER_RUN;
  private volatile @Nullable StopSignal running;
  private volatile boolean closed;

  public ModelState(ClusterSession session, BooleanSupplier sessionClosed, String name) {
    this.session = session;
    this.sessionClosed = sessionClosed;
    open();
    remote = new RemoteModel(session);
    FORGOTTEN.register(this, remote::close);
    problem = new EditableProblem(name);
    parameters = new ModelParameters(session);
  }

  /** Another model with this one's problem and parameters, but no results, starts or listeners. */
  public ModelState copy() {
    open();
    ModelState copy = new ModelState(session, sessionClosed, name());
    if (engineFile == null) {
      ProblemLoader.copy(copy.problem, problem);
    }
    copy.engineFile = engineFile;
    copy.readerWarnings = readerWarnings;
    copy.fileName = fileName;
    copy.parameters.copy(parameters);
    copy.requestedAttributes.addAll(requestedAttributes);
    return copy;
  }

  ClusterSession session() {
    return session;
  }

  /** The problem, to look at. A file that only the engine reads has none. */
  public EditableProblem readable() {
    if (engineFile != null) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "only the engine reads a ."
              + engineFile.format()
              + " file, so the model can be solved but not inspected or changed; use .mps or .lp");
    }
    return problem;
  }

  public boolean isEngineFile() {
    return engineFile != null;
  }

  /** The variables. Those of a file that only the engine reads are known once it has. */
  public Roster<Variable> variables() {
    if (engineFile != null && problem.variables.size() == 0) {
      throw new MissingResult("the variables of this file are known only after a solve");
    }
    return problem.variables;
  }

  /** This model's variable for a handle's, which may be of the model that this is a clone of. */
  public Variable own(Variable variable) {
    return problem.variables.own(variable);
  }

  /** This model's row for a handle's, which may be of the model that this is a clone of. */
  public LinearRow own(LinearRow row) {
    return problem.rows.own(row);
  }

  Names names() {
    return Snapshots.names(problem);
  }

  public RunResults results() {
    return results;
  }

  public ModelParameters parameters() {
    return parameters;
  }

  public Starts starts() {
    return starts;
  }

  public Listeners listeners() {
    return listeners;
  }

  public List<String> warnings() {
    return results.last().map(result -> result.summary().warnings()).orElse(readerWarnings);
  }

  /** Returns this model if it may be changed now. */
  public ModelState idle() {
    open();
    if (running != null) {
      throw new Refusal(ErrorCode.INVALID, "the model is being solved; wait, or interrupt it");
    }
    return this;
  }

  /** Makes a change, and returns what it added. */
  public <T> T add(Function<EditableProblem, T> change) {
    T added = change.apply(idle().readable());
    results = results.edited();
    return added;
  }

  /** Like {@link #add}, for a change that returns nothing. */
  public void edit(Consumer<EditableProblem> change) {
    change.accept(idle().readable());
    results = results.edited();
  }

  /** Drops the results if the problem has changed since. */
  public void update() {
    results = results.updated();
  }

  public void rename(Part part, @Nullable String name) {
    idle();
    part.rename(name);
  }

  public void request(String attribute) {
    requestedAttributes.add(attribute);
  }

  public void reset() {
    results = RunResults.NEVER_RUN;
    lastStart = null;
  }

  public void clear() {
    idle().problem.clear();
    engineFile = null;
    fileName = "";
    readerWarnings = List.of();
    starts.clear();
    reset();
  }

  public void load(Problem loaded, Names names, List<String> warnings) {
    clear();
    ProblemLoader.load(problem, loaded, names);
    readerWarnings = List.copyOf(warnings);
  }

  void load(ModelSource.PassedThrough file) {
    clear();
    engineFile = file;
  }

  void setFileName(String name) {
    fileName = name;
  }

  /** Freezes the model into a run, which the caller must carry out. */
  public ModelRun begin(Action action, Penalties penalties) {
    FrozenModel frozen = freeze(action, penalties, lastStart);
    Task plain =
        named(
            frozen.source().task(action, parameters.forEngine(), List.copyOf(requestedAttributes)));
    CallbackRun calls =
        listeners
            .callback(action)
            .map(callback -> new CallbackRun(callback, frozen, plain.parameters()))
            .orElse(null);
    Task task = calls != null && calls.steers() ? plain.withCallback(calls.contexts()) : plain;
    if (task.isSteered()) {
      session.turns().requireOutsideCallback();
    }
    StopSignal stop = new StopSignal();
    RunMonitor monitor = listeners.monitor(parameters.logToConsole(), frozen.layout(), calls, stop);
    RunResults earlier = results;
    results = results.without(action);
    running = stop;
    if (closed) {
      interrupt();
    }
    return new ModelRun(stop, () -> carryOut(frozen, task, monitor, stop, earlier));
  }

  private FrozenModel freeze(Action action, Penalties penalties, @Nullable KeptRun start) {
    idle();
    return engineFile != null
        ? new FrozenModel(engineFile, Layout.of(problem), false)
        : FrozenModel.of(action, problem, starts, penalties, start);
  }

  public String name() {
    return names().problem();
  }

  /** The model as a solve that others can make sense of, so with its names. */
  public Task batchTask() {
    if (listeners.callback(Action.SOLVE).filter(Callback::steers).isPresent()) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "a batch job has no client to run the model's callback;"
              + " solve the model, or remove the callback with setCallback(null, 0)");
    }
    ModelSource source = freeze(Action.SOLVE, Penalties.NONE, null).source();
    Task task = source.task(Action.SOLVE, parameters.forEngine(), List.of());
    return named(
        task.model() instanceof Bundle arrays && engineFile == null
            ? Task.of(Action.SOLVE, NamePacking.withNames(arrays, names()), task.parameters())
            : task);
  }

  private Task named(Task task) {
    return TaskNames.named(task, name(), fileName);
  }

  private void carryOut(
      FrozenModel frozen, Task task, RunMonitor monitor, StopSignal stop, RunResults earlier) {
    try (monitor) {
      ModelSource source = frozen.source();
      JobResult result = remote.run(task, source.mentions(), frozen.warmStart(), monitor, stop);
      accept(frozen, task.action(), source.checked(result, task, readerWarnings));
      monitor.finish(warnings());
    } catch (Refusal refusal) {
      monitor.throwFailure();
      // However the closing reached the run, the caller gets the one error for it.
      open();
      if (refusal.code() == ErrorCode.SESSION_ENDED) {
        results = earlier; // No later solve could bring them back.
      }
      throw refusal;
    } finally {
      running = null;
    }
  }

  private void accept(FrozenModel frozen, Action action, JobResult result) {
    Layout layout = frozen.layout();
    if (engineFile != null && problem.variables.size() == 0) {
      for (String name : frozen.source().names(result).columns()) {
        problem.addVariable(0, 0, 0, 'C', name);
      }
      layout = Layout.of(problem);
    }
    KeptRun run = KeptRun.of(action, frozen.source(), result, layout);
    if (RemoteModel.canWarmStart(result.arrays())) {
      lastStart = run;
    }
    if (result.summary().hasSolution()) {
      starts.dropBasis();
      if (action == Action.SOLVE) {
        starts.dropLoaded();
      }
    }
    results = results.with(run);
  }

  public void interrupt() {
    StopSignal stop = running;
    if (stop != null) {
      stop.raise(StopReason.CLIENT);
    }
  }

  public void close() {
    closed = true;
    interrupt();
    remote.close();
  }

  /** Returns this model unless it is closed. */
  public ModelState open() {
    if (closed || sessionClosed.getAsBoolean()) {
      throw new Refusal(
          ErrorCode.SESSION_ENDED, "the model or its Envr is closed; results can only be read");
    }
    return this;
  }
}
