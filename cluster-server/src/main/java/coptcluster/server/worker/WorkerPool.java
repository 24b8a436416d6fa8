package coptcluster.server.worker;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.engine.Engine;
import coptcluster.engine.SolverLoader;
import coptcluster.engine.SolverRecipe;
import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.routine.Routine;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The daemon's worker processes. There is at most one for each running job, so the scheduler's
 * tokens are what limits them; between jobs they are kept warm for a while. Safe for many threads.
 */
public final class WorkerPool implements AutoCloseable {
  /** For a JVM to start and load its solver. */
  static final Duration START_LIMIT = Duration.ofSeconds(60);

  /** A job that grows by 100 MB a second is caught within 5 MB of its limit. */
  private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(50);

  /** How long an idle solver keeps a floating or web licence, for a series of solves to share. */
  public static final Duration LICENSE_IDLE_LIMIT = Duration.ofSeconds(15);

  /**
   * The spare compiles after 40 jobs rather than 200. That adds to the work of its start, for which
   * no job waits.
   */
  private static final List<String> SPARE_OPTIONS = List.of("-XX:CompileThresholdScaling=0.2");

  private static final Duration IDLE_LIMIT = Duration.ofMinutes(5);
  private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

  private final Spool spool;
  private final Path folder;
  private final Duration grace;
  private final WorkerLauncher launcher;
  private final ScheduledThreadPoolExecutor timers;

  /** For what may block, which must not hold up a kill that is due. */
  private final ExecutorService chores =
      Executors.newCachedThreadPool(new DefaultThreadFactory("worker-chores", true));

  private final List<Routine> routines;
  private final AtomicBoolean idleWorkerDied = new AtomicBoolean();

  /** Shared by all who are starting a worker, so that closing can wait for them. */
  private final ReadWriteLock starting = new ReentrantReadWriteLock();

  // Sampling needs this lock too, so nothing that blocks is done under it.
  @GuardedBy("this")
  private final IdleWorkers idle = new IdleWorkers();

  @GuardedBy("this")
  private final Set<WorkerProcess> workers = new HashSet<>();

  @GuardedBy("this")
  private final WorkerQueue<WorkerProcess> queue;

  /** One entry for each worker that the queue has asked for, until its process exists. */
  @GuardedBy("this")
  private final List<WorkerWire.Load> ordered = new ArrayList<>();

  @GuardedBy("this")
  private WorkerWire.@Nullable Load spareLoad;

  @GuardedBy("this")
  private boolean startingSpare;

  @GuardedBy("this")
  private boolean closed;

  /** A pool in which a job's memory is simply its worker's growth. */
  public WorkerPool(Spool spool, Path folder, Duration grace) {
    this(spool, folder, grace, 1);
  }

  /**
   * Starts no process yet.
   *
   * @param folder this pool's alone, for unpacked libraries and the workers' own files
   * @param grace how long a job may take to stop before its worker is killed
   * @param inflation what a worker's growth is divided by, to give its job's memory
   */
  public WorkerPool(Spool spool, Path folder, Duration grace, double inflation) {
    this(spool, folder, grace, inflation, IDLE_LIMIT, LICENSE_IDLE_LIMIT);
  }

  WorkerPool(
      Spool spool,
      Path folder,
      Duration grace,
      double inflation,
      Duration idleLimit,
      Duration licenseIdleLimit) {
    this(
        spool,
        folder,
        grace,
        inflation,
        idleLimit,
        licenseIdleLimit,
        new WorkerQueue<>(WorkerQueue.PATIENCE, Runtime.getRuntime().availableProcessors()));
  }

  WorkerPool(
      Spool spool,
      Path folder,
      Duration grace,
      double inflation,
      Duration idleLimit,
      Duration licenseIdleLimit,
      WorkerQueue<WorkerProcess> queue) {
    this.queue = queue;
    this.spool = spool;
    this.folder = folder.toAbsolutePath();
    this.grace = grace;
    timers = new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("worker-timers", true));
    timers.setRemoveOnCancelPolicy(true);
    // Once the pool is closed its workers are dead, and a timer has nothing left to do.
    timers.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    launcher = new WorkerLauncher(this.folder.resolve("running"), inflation, timers);
    routines =
        List.of(
            Routine.startOn(timers, "worker-memory", SAMPLE_INTERVAL, this::sample),
            review("worker-retirement", idleLimit, this::renewIdle),
            review("worker-licences", licenseIdleLimit, this::returnLicenses));
  }

  private static Routine review(String name, Duration limit, Consumer<Duration> step) {
    Duration pause = limit.dividedBy(4);
    return Routine.start(name, pause, pause, () -> step.accept(limit));
  }

  /** Where bundled libraries are unpacked. */
  public Path libraryFolder() {
    return folder;
  }

  /** An engine on a solver that needs no licence. */
  public Engine freeEngine(SolverRecipe recipe) {
    return new WorkerEngine(this, FreeSolver.of(recipe));
  }

  /**
   * An engine on the solver that {@code loader} makes in each worker. The settings travel over the
   * worker's socket, so they may be secret; engines with equal ones share their workers.
   *
   * @param leased whether each worker needs a floating or web licence in order to solve
   * @param known the parameters about which no worker has to be asked
   */
  public Engine engine(
      EngineVersion version,
      Class<? extends SolverLoader> loader,
      Map<String, String> settings,
      boolean leased,
      Map<String, Optional<ParameterInfo>> known) {
    WorkerWire.Load load =
        load(version, SolverRecipe.of(loader, settings)).setLeased(leased).build();
    return new WorkerEngine(this, version, load, known);
  }

  /**
   * Names the free solvers, best first, that each worker has beside its own. Workers that have
   * others are replaced once they are idle.
   */
  public void setPeers(List<SolverRecipe> recipes) {
    launcher.setPeers(recipes.stream().map(FreeSolver::of).toList());
    synchronized (this) {
      workers.forEach(WorkerProcess::markUnfit);
    }
    retireIdle(Duration.ZERO);
    restoreSpare();
  }

  List<FreeSolver> peersOf(WorkerWire.Load load) {
    return launcher.peersOf(load);
  }

  /** The workers that exist, busy or idle. */
  public synchronized int processCount() {
    return workers.size();
  }

  /** Has the idle workers return their licences, and waits for that. */
  public void returnIdleLicenses() {
    returnLicenses(Duration.ZERO);
  }

  /** Gives back the memory of the idle workers, but for the spare, without waiting for that. */
  public void shrink() {
    chores.execute(() -> retireIdle(Duration.ZERO));
  }

  /** Ends every worker, and returns once they are gone. Only idle ones return their licences. */
  @Override
  public void close() {
    routines.forEach(Routine::close);
    List<WorkerProcess> all;
    starting.writeLock().lock();
    try {
      synchronized (this) {
        closed = true;
        all = List.copyOf(workers);
        all.stream().filter(worker -> !isIdle(worker)).forEach(WorkerProcess::kill);
        idle.clear();
        queue.close();
      }
    } finally {
      starting.writeLock().unlock();
    }
    all.forEach(this::retire);
    timers.shutdownNow();
    chores.shutdown();
  }

  Spool spool() {
    return spool;
  }

  ScheduledExecutorService timers() {
    return timers;
  }

  Duration grace() {
    return grace;
  }

  synchronized void requireOpen() {
    if (closed) {
      throw new Refusal(ErrorCode.SHUTTING_DOWN, "the server is shutting down");
    }
  }

  /**
   * A worker that the caller holds until it is released, or none if the caller should start one.
   * May wait a moment for a busy worker, as the {@link WorkerQueue} says.
   */
  Optional<WorkerProcess> take(WorkerWire.Load load) {
    WorkerQueue.Turn<WorkerProcess> turn;
    synchronized (this) {
      Optional<WorkerProcess> best = idle.best(load);
      boolean waits = !closed && (best.isEmpty() || !best.get().isReady());
      turn = waits ? queue.join(load, System.nanoTime()).orElse(null) : null;
      if (turn == null) {
        return hold(load, best);
      } else if (queue.wantsWorker(load, startingCount(load))) {
        ordered.add(load);
        chores.execute(() -> startOrdered(load));
      }
    }
    turn.await();
    synchronized (this) {
      Optional<WorkerProcess> handed = queue.leave(turn);
      return handed.isPresent() ? handed : hold(load, idle.best(load));
    }
  }

  @GuardedBy("this")
  private Optional<WorkerProcess> hold(WorkerWire.Load load, Optional<WorkerProcess> best) {
    if (best.isPresent()) {
      idle.remove(best.get());
      queue.taken(load, best.get(), System.nanoTime());
    }
    return best;
  }

  /** For a kind of which no worker is idle and ready. */
  @GuardedBy("this")
  private long startingCount(WorkerWire.Load load) {
    return Collections.frequency(ordered, load) + idle.count(load);
  }

  private void startOrdered(WorkerWire.Load load) {
    WorkerProcess worker = null;
    try {
      worker = launch(load, List.of());
    } catch (Refusal refusal) {
      // The job that waits will start its own, and report why if that fails too.
      LOG.debug("no further worker: {}", refusal.getMessage());
    } finally {
      synchronized (this) {
        ordered.remove(load);
        if (worker != null) {
          addStarting(load, worker, false);
        }
      }
    }
  }

  @GuardedBy("this")
  private void addStarting(WorkerWire.Load load, WorkerProcess worker, boolean rehearses) {
    if (!closed) {
      idle.add(load, worker);
      chores.execute(() -> warmUp(load, worker, rehearses));
    }
  }

  /** A new worker, which its caller holds until it is released. */
  WorkerProcess start(WorkerWire.Load load) {
    WorkerProcess worker = launch(load, List.of());
    synchronized (this) {
      queue.taken(load, worker, System.nanoTime());
    }
    return worker;
  }

  private WorkerProcess launch(WorkerWire.Load load, List<String> jvmOptions) {
    starting.readLock().lock();
    try {
      requireOpen();
      List<FreeSolver> given = peersOf(load);
      WorkerProcess worker = launcher.launch(load, given, jvmOptions);
      synchronized (this) {
        workers.add(worker);
      }
      // A change of peers during the start could not mark this worker yet.
      if (!given.equals(peersOf(load))) {
        worker.markUnfit();
      }
      worker.whenExited(() -> retireIfIdle(worker));
      return worker;
    } finally {
      starting.readLock().unlock();
    }
  }

  void release(WorkerWire.Load load, WorkerProcess worker, boolean reusable) {
    synchronized (this) {
      queue.released(worker);
      if (reusable && !closed && worker.isUsable()) {
        if (!queue.handOver(load, worker, System.nanoTime())) {
          idle.add(load, worker);
        }
        return;
      }
    }
    retire(worker);
    restoreSpare();
  }

  /**
   * Starts a worker for the first job, without waiting for it to be ready. From now on the last one
   * of its kind is never retired, and is replaced when a job costs its life.
   */
  void keepSpare(WorkerWire.Load load) {
    synchronized (this) {
      spareLoad = load;
    }
    restoreSpare();
  }

  private void restoreSpare() {
    WorkerWire.Load load;
    synchronized (this) {
      load = spareLoad;
      if (closed || load == null || startingSpare || spare().isPresent()) {
        return;
      }
      startingSpare = true;
    }
    try {
      WorkerProcess spare = launch(load, SPARE_OPTIONS);
      synchronized (this) {
        addStarting(load, spare, true);
      }
    } catch (Refusal refusal) {
      if (refusal.code() != ErrorCode.SHUTTING_DOWN) {
        LOG.warn("no spare worker: {}", refusal.getMessage());
      }
    } finally {
      synchronized (this) {
        startingSpare = false;
      }
    }
  }

  private synchronized Optional<WorkerProcess> spare() {
    return spareLoad == null ? Optional.empty() : idle.latest(spareLoad);
  }

  private void warmUp(WorkerWire.Load load, WorkerProcess spare, boolean rehearses) {
    try {
      spare.awaitReady(() -> rehearses && isIdle(spare));
      synchronized (this) {
        if (isIdle(spare) && spare.isUsable() && queue.handOver(load, spare, System.nanoTime())) {
          idle.remove(spare);
        }
      }
    } catch (IOException e) {
      // A job that needs a worker starts its own, and reports why if that one dies too.
      spare.kill();
    } catch (Refusal refusal) {
      LOG.warn("a worker did not start: {}", refusal.getMessage());
      spare.kill();
    }
  }

  private synchronized boolean isIdle(WorkerProcess worker) {
    return idle.contains(worker);
  }

  private void sample() {
    List<WorkerProcess> all;
    synchronized (this) {
      all = List.copyOf(workers);
    }
    all.forEach(worker -> worker.meter().sample());
  }

  private void returnLicenses(Duration limit) {
    List<WorkerLicense> recalled;
    synchronized (this) {
      recalled =
          idle.olderThan(limit).stream()
              .map(WorkerProcess::license)
              .filter(WorkerLicense::isHeld)
              .toList();
      recalled.forEach(WorkerLicense::recall);
    }
    recalled.forEach(WorkerLicense::completeReturn);
  }

  /** Not at once when an idle worker dies, or one that cannot start would be tried without end. */
  private void renewIdle(Duration limit) {
    retireIdle(limit);
    if (idleWorkerDied.getAndSet(false)) {
      restoreSpare();
    }
  }

  private void retireIdle(Duration limit) {
    List<WorkerProcess> old;
    synchronized (this) {
      old = new ArrayList<>(idle.olderThan(limit));
      spare().ifPresent(old::remove);
      old.forEach(idle::remove);
    }
    old.forEach(this::retire);
  }

  /** A busy worker is left to its holder, who still has its last replies to read. */
  private void retireIfIdle(WorkerProcess worker) {
    boolean wasIdle;
    synchronized (this) {
      wasIdle = idle.remove(worker);
    }
    if (wasIdle) {
      idleWorkerDied.set(true);
      retire(worker);
    }
  }

  private void retire(WorkerProcess worker) {
    worker.end();
    synchronized (this) {
      workers.remove(worker);
    }
  }

  static WorkerWire.Load.Builder load(EngineVersion version, SolverRecipe recipe) {
    return WorkerWire.Load.newBuilder()
        .setName(version.name())
        .setLoader(recipe.loader())
        .putAllSettings(recipe.settings());
  }
}
