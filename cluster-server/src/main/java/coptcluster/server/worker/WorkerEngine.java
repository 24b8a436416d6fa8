package coptcluster.server.worker;

import coptcluster.engine.Engine;
import coptcluster.engine.FallbackEngine;
import coptcluster.engine.FileConversion;
import coptcluster.engine.Solver;
import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.check.ParameterCheck;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.MemoryUse;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine whose every run has a worker to itself, and to the jobs that its callback starts. */
final class WorkerEngine implements Engine {
  /** A worker that keeps more than this after a job is replaced. */
  static final long MAX_IDLE_RESIDENT_BYTES = 192 << 20;

  /** A shorter job cannot have grown by much, and a measurement would show in its time. */
  private static final Duration MEASURE_AFTER = Duration.ofMillis(50);

  /** As COPT defines it. Every engine has it here, since the worker's growth is held to it. */
  private static final ParameterInfo MEM_LIMIT =
      new ParameterInfo(Parameters.MEM_LIMIT, false, 1e20, 0, 1e20);

  private final WorkerPool pool;
  private final EngineVersion version;
  private final WorkerWire.Load load;
  private final @Nullable Solver describer;
  private final boolean fallsBack;
  private final Map<String, Optional<ParameterInfo>> described =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

  /** A worker is asked about the parameters that are not {@code known}. */
  WorkerEngine(
      WorkerPool pool,
      EngineVersion version,
      WorkerWire.Load load,
      Map<String, Optional<ParameterInfo>> known) {
    described.putAll(known);
    this.pool = pool;
    this.version = version;
    this.load = load;
    describer = null;
    fallsBack = false;
  }

  /** A free solver describes its parameters in the daemon, without loading its library. */
  WorkerEngine(WorkerPool pool, FreeSolver solver) {
    this(pool, solver.load(), solver.describer(), false);
  }

  private WorkerEngine(WorkerPool pool, WorkerWire.Load load, Solver describer, boolean fallsBack) {
    this.pool = pool;
    this.version = describer.version();
    this.load = load;
    this.describer = describer;
    this.fallsBack = fallsBack;
  }

  @Override
  public Engine withFallback() {
    return describer == null ? this : new WorkerEngine(pool, load, describer, true);
  }

  @Override
  public EngineVersion version() {
    return version;
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    if (name.equalsIgnoreCase(MEM_LIMIT.name())) {
      return Optional.of(MEM_LIMIT);
    } else if (Parameters.obeyedByServer(name).isPresent()) {
      return Parameters.obeyedByServer(name);
    } else if (describer != null) {
      Stream<Solver> others =
          fallsBack ? pool.peersOf(load).stream().map(FreeSolver::describer) : Stream.empty();
      return FallbackEngine.union(
          Stream.concat(Stream.of(describer), others).map(solver -> solver.parameter(name)));
    }
    Optional<ParameterInfo> info =
        described.containsKey(name) ? described.getOrDefault(name, Optional.empty()) : ask(name);
    // Names that the solver lacks are not kept, since clients make them up.
    info.ifPresent(found -> described.put(name, info));
    return info;
  }

  private Optional<ParameterInfo> ask(String name) {
    WorkerProcess worker = pool.take(load).orElseGet(() -> pool.start(load));
    boolean answered = false;
    try {
      worker.awaitReady();
      boolean borrowed = worker.license().isMissing();
      makeRoomForLicense(worker);
      worker.license().take();
      WorkerWire.Reply reply =
          worker.ask(
              WorkerWire.Request.newBuilder().setDescribeParameter(name), WorkerPool.START_LIMIT);
      if (borrowed) {
        worker.license().recall();
        worker.license().completeReturn();
      }
      if (reply.hasFailure()) {
        throw Messages.fromWire(reply.getFailure());
      }
      answered = true;
      return Messages.fromWire(reply.getParameter());
    } catch (IOException e) {
      throw worker.crash(version);
    } finally {
      pool.release(load, worker, answered);
    }
  }

  /** An idle worker, of another version perhaps, may hold the last licence that the server has. */
  private void makeRoomForLicense(WorkerProcess worker) {
    if (worker.license().isMissing()) {
      pool.returnIdleLicenses();
    }
  }

  @Override
  public void keepSpare() {
    pool.keepSpare(load);
  }

  @Override
  public boolean isolates(Task task) {
    return true;
  }

  @Override
  public Outcome run(Task task, Monitor monitor, StopSignal stop) {
    return prepared(task, stop, request -> run(pool.take(load), task, request, monitor, stop));
  }

  /** Has {@code run} send the task, unless it ends before it begins. */
  private Outcome prepared(
      Task task, StopSignal stop, Function<WorkerWire.Run.Builder, Outcome> run) {
    double memoryLimit = task.parameters().get(MEM_LIMIT.name()).orElse(MEM_LIMIT.defaultValue());
    ParameterCheck.requireAllowed(MEM_LIMIT, memoryLimit, version);
    if (stop.isRaised() || memoryLimit == 0) {
      SolveStatus status = stop.isRaised() ? SolveStatus.INTERRUPTED : SolveStatus.MEMLIMIT;
      Progress nothing = new Progress(0, Double.NaN, Double.NaN);
      return new Outcome(
          Summary.of(status, nothing).withAttribute(MemoryUse.PEAK_ATTRIBUTE, 0), Bundle.EMPTY);
    }
    Payload given = task.start();
    try (Payload model = pool.spool().keep(task.model());
        Payload start = given == null ? null : pool.spool().keep(given)) {
      WorkerWire.Run.Builder request =
          WorkerWire.Run.newBuilder()
              .setOrder(Messages.toWire(task))
              .setFallsBack(fallsBack)
              .setModel(WirePayloads.of(model));
      if (start != null) {
        request.setStart(WirePayloads.of(start));
      }
      return run.apply(request);
    } catch (IOException e) {
      throw new Refusal(ErrorCode.STORAGE, "the server cannot store the model: " + e, e);
    }
  }

  private Outcome run(
      Optional<WorkerProcess> idle,
      Task task,
      WorkerWire.Run.Builder request,
      Monitor monitor,
      StopSignal stop) {
    WorkerProcess worker = idle.orElseGet(() -> pool.start(load));
    WorkerJob job = new WorkerJob(worker, version, pool, monitor, stop, null);
    Waiting waiting = new Waiting(job);
    try {
      if (FileConversion.needsSolver(task)) {
        makeRoomForLicense(worker);
      }
      return job.run(task, request, waiting);
    } catch (IOException e) {
      pool.requireOpen();
      if (idle.isEmpty() || job.wasAccepted()) {
        throw waiting.loss().orElseGet(() -> worker.crash(job.engine()));
      }
    } finally {
      pool.release(load, worker, worker.isUsable() && !isBloated(worker, job.elapsed()));
    }
    // The worker may have died while it was idle, which is no fault of this job.
    return run(Optional.empty(), task, request, monitor, stop);
  }

  private static boolean isBloated(WorkerProcess worker, Duration job) {
    return job.compareTo(MEASURE_AFTER) >= 0
        && worker.meter().measureIdle() > MAX_IDLE_RESIDENT_BYTES;
  }

  /**
   * Runs tasks in a worker whose job waits for its callback. They share its licence and its memory
   * cap, and no process has to start.
   */
  private final class Waiting implements Engine {
    private final WorkerJob outer;
    private Optional<KillSwitch.Kill> kill = Optional.empty();

    Waiting(WorkerJob outer) {
      this.outer = outer;
    }

    @Override
    public EngineVersion version() {
      return version;
    }

    @Override
    public Optional<ParameterInfo> parameter(String name) {
      return WorkerEngine.this.parameter(name);
    }

    @Override
    public boolean isolates(Task task) {
      return true;
    }

    @Override
    public Outcome run(Task task, Monitor monitor, StopSignal stop) {
      return prepared(task, stop, request -> run(task, request, monitor, stop));
    }

    private Outcome run(
        Task task, WorkerWire.Run.Builder request, Monitor monitor, StopSignal stop) {
      WorkerJob job = new WorkerJob(outer.worker(), version, pool, monitor, stop, outer);
      outer.killSwitch().pause();
      try {
        return job.run(task, request, this);
      } catch (IOException e) {
        pool.requireOpen();
        throw outer.worker().crash(job.engine());
      } finally {
        outer.killSwitch().resume();
        kill = kill.or(job.killSwitch()::kill);
      }
    }

    /** The waiting job's failure, if the worker was killed for one of these tasks. */
    Optional<Refusal> loss() {
      return kill.map(
          each ->
              new Refusal(
                  ErrorCode.ENGINE_CRASHED,
                  "the worker was lost with a solve inside the callback, which was killed because "
                      + each.why()));
    }
  }
}
