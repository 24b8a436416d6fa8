package coptcluster.server.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;
import static org.awaitility.Awaitility.await;

import coptcluster.engine.Engine;
import coptcluster.engine.common.BundledLibrary;
import coptcluster.engine.highs.HighsLoader;
import coptcluster.engine.scip.ScipLoader;
import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.Cones;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Extensions;
import coptcluster.model.Hints;
import coptcluster.model.Indicators;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticRows;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.SosSets;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.Section;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.testing.DenseProblem;
import coptcluster.testing.SampleProblems;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class WorkerPoolTest {
  private static final int LARGE = 20_000;

  /** Too large to travel inline, as are its solutions. */
  private static final Task LARGE_TASK =
      EngineFixture.task(Action.SOLVE, SampleProblems.wideLp(LARGE), Hints.NONE, Parameters.NONE);

  private static final Task SMALL_TASK = EngineFixture.task(SampleProblems.smallLp());

  @TempDir Path spoolFolder;
  @TempDir Path folder;
  private WorkerPool pool;

  @BeforeEach
  void start() {
    pool = pool(folder, Duration.ofMillis(100), Duration.ofHours(1));
  }

  @AfterEach
  void nothingIsLeftBehind() throws IOException {
    pool.close();
    assertThat(pool.processCount()).isZero();
    assertThat(workers()).isEmpty();
    assertThat(spoolFolder).isEmptyDirectory();
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files).noneMatch(file -> file.getParent().endsWith("running"));
    }
  }

  @Test
  void aJobThatOutgrowsItsMemLimitIsKilledAndKeepsItsBestSolution() {
    Task task = LARGE_TASK.withParameters(Parameters.NONE.with(Parameters.MEM_LIMIT, 100));
    SolveRecord record = new SolveRecord().run(unruly("swell"), task);
    assertKilled(record, SolveStatus.MEMLIMIT);
    assertThat(record.summary().attributes().get("MemPeak")).isBetween(100.0, 250.0);
  }

  @Test
  void aStartThatBlocksHoldsUpNoCap() {
    Task task = LARGE_TASK.withParameters(Parameters.NONE.with(Parameters.MEM_LIMIT, 100));
    Thread starter = new Thread(FreeEngines.highs(pool)::keepSpare);
    // Starting a HiGHS worker takes this lock, to unpack the library.
    synchronized (BundledLibrary.HIGHS) {
      starter.start();
      await().until(() -> starter.getState() == Thread.State.BLOCKED);

      SolveRecord capped =
          CompletableFuture.supplyAsync(() -> new SolveRecord().run(unruly("swell"), task))
              .orTimeout(60, SECONDS)
              .join();
      assertThat(capped.status()).isEqualTo(SolveStatus.MEMLIMIT);
    }
    await().until(() -> !starter.isAlive());
  }

  @Test
  void oneWorkerServesJobAfterJobAndOutlivesARefusal() {
    FreeEngines.highs(pool).keepSpare();
    List<ProcessHandle> before = workers();
    assertThat(new SolveRecord().run(FreeEngines.highs(pool), SMALL_TASK).objective())
        .isEqualTo(36);
    Task bad = SMALL_TASK.withParameters(Parameters.NONE.with("Colour", 1));
    assertThatThrownBy(() -> new SolveRecord().run(FreeEngines.highs(pool), bad))
        .isInstanceOf(Refusal.class);
    SolveRecord large = new SolveRecord().run(FreeEngines.highs(pool), LARGE_TASK);
    SolveRecord again =
        new SolveRecord().run(FreeEngines.highs(pool), LARGE_TASK.withStart(large.arrays()));
    assertThat(again.doubles(Section.VALUES)).hasSize(LARGE).containsOnly(1);
    assertThat(workers()).hasSize(1).isEqualTo(before);
  }

  @Test
  void aBurstOfShortJobsGetsNoMoreWorkersThanThereAreCores() throws Exception {
    usePatientPool(2);
    Engine engine = FreeEngines.highs(pool);
    engine.keepSpare();
    Callable<Double> job = () -> new SolveRecord().run(engine, SMALL_TASK).objective();
    ExecutorService tokens = Executors.newFixedThreadPool(6);
    try {
      for (Future<Double> objective : tokens.invokeAll(Collections.nCopies(60, job))) {
        assertThat(objective.get()).isEqualTo(36);
      }
    } finally {
      tokens.shutdown();
    }
    await().until(() -> pool.processCount() == 2);
  }

  @Test
  void closingThePoolRefusesAJobThatWaitsForAWorker() {
    usePatientPool(1);
    WorkerWire.Load load = FreeSolver.of(HighsLoader.bundled(pool.libraryFolder())).load();
    pool.start(load);
    FutureTask<SolveRecord> job =
        new FutureTask<>(() -> new SolveRecord().run(FreeEngines.highs(pool), SMALL_TASK));
    Thread waiter = new Thread(job);
    waiter.start();
    await().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);

    pool.close();

    assertThatThrownBy(() -> job.get(60, SECONDS)).hasMessageContaining("shutting down");
  }

  @Test
  void theRehearsalsAreValidJobsAndLeaveNoReplyForTheNext() throws IOException {
    WorkerWire.Load load = FreeSolver.of(HighsLoader.bundled(pool.libraryFolder())).load();
    WorkerProcess worker = pool.start(load);
    worker.awaitReady(() -> true);
    pool.release(load, worker, true);

    Engine engine = FreeEngines.highs(pool);
    assertThat(new SolveRecord().run(engine, SMALL_TASK).objective()).isEqualTo(36);
    assertThat(Rehearsal.tasks(load))
        .map(task -> new SolveRecord().run(engine, task).objective())
        .containsExactly(-7.5, 1.0);
    assertThat(pool.processCount()).isOne();
  }

  @Test
  void aSolverThatIgnoresAnInterruptIsKilledAndItsBestSolutionKept() {
    SolveRecord record = stoppedAtSecondSolution(stop -> stop.raise(StopReason.by("test")));
    assertKilled(record.run(unruly("hang"), LARGE_TASK), SolveStatus.INTERRUPTED);
  }

  @Test
  void aSolverThatOverrunsItsTimeLimitIsKilled() {
    Task task = LARGE_TASK.withParameters(Parameters.NONE.with(Parameters.TIME_LIMIT, 2));
    assertKilled(new SolveRecord().run(unruly("hang"), task), SolveStatus.TIMEOUT);
  }

  @Test
  void aForcedStopDoesNotWaitForTheGracePeriod() {
    pool.close();
    pool = pool(folder, Duration.ofHours(1), Duration.ofHours(1));
    SolveRecord record = stoppedAtSecondSolution(stop -> stop.force(StopReason.by("test")));
    assertKilled(record.run(unruly("hang"), LARGE_TASK), SolveStatus.INTERRUPTED);
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void aKilledWorkerFailsOnlyItsOwnJob() {
    SolveRecord neighbour = new SolveRecord();
    pool.close();
    pool = pool(folder, Duration.ofMinutes(1), Duration.ofHours(1));
    Task endless = EngineFixture.task(SampleProblems.endlessMip());
    CompletableFuture<?> running =
        CompletableFuture.runAsync(() -> neighbour.run(FreeEngines.highs(pool), endless));
    SolveRecord victim =
        new SolveRecord()
            .onIncumbent(record -> process(record).ifPresent(ProcessHandle::destroyForcibly));

    assertFails(() -> victim.run(unruly("hang"), LARGE_TASK), ErrorCode.ENGINE_CRASHED, "SIGKILL");
    await().atMost(60, SECONDS).until(() -> !neighbour.incumbents.isEmpty());
    neighbour.stop.raise(StopReason.by("test"));
    running.join();
    assertThat(neighbour.summary().warnings()).isEmpty();
    assertThat(neighbour.status()).isEqualTo(SolveStatus.INTERRUPTED);
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void aCrashIsReportedWithItsSignalAndLastOutput() {
    assertFails(
        () -> new SolveRecord().run(unruly("abort"), LARGE_TASK),
        ErrorCode.ENGINE_CRASHED,
        "(SIGABRT); its last output: terminate called after throwing std::bad_alloc");
    assertFails(
        () -> new SolveRecord().run(unruly("throw"), LARGE_TASK),
        ErrorCode.ENGINE_CRASHED,
        "a bug in the binding");
    assertThat(pool.processCount()).isZero();
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void aCrashInASecondSearchLeavesTheLatestAnswer() {
    assertAnswerStands(new SolveRecord().run(unruly("abort", 60, 60), LARGE_TASK), -2, "SIGABRT");
  }

  @Test
  void aSecondSearchThatHangsIsKilledWithNoTimeLimit() {
    SolveRecord record = new SolveRecord().run(unruly("hang", 0), LARGE_TASK);

    assertAnswerStands(record, -1, "it ran past its ConfirmTime");
  }

  @Test
  void aLaterAnswerLiftsTheDeadlineButNotTheTimeLimit() {
    Task task = LARGE_TASK.withParameters(Parameters.NONE.with(Parameters.TIME_LIMIT, 3));
    Engine engine = unruly("hang", 1, Double.POSITIVE_INFINITY);

    assertAnswerStands(new SolveRecord().run(engine, task), -2, "it ran past its TimeLimit");
  }

  @Test
  void aSecondSearchThatOutgrowsTheMemLimitLeavesTheAnswer() {
    Task task = LARGE_TASK.withParameters(Parameters.NONE.with(Parameters.MEM_LIMIT, 100));

    assertAnswerStands(new SolveRecord().run(unruly("swell", 60), task), -1, "its memory limit");
  }

  @Test
  void aSecondSearchThatIgnoresAnInterruptLeavesTheAnswerWithItsNames() {
    byte[] file = "Maximize\n obj: bread\nSubject To\n c: bread >= -1\nEnd\n".getBytes(UTF_8);
    Task task =
        new Task(
            Action.SOLVE,
            new MemoryPayload(ByteBuffer.wrap(file)),
            "lp",
            Parameters.NONE,
            null,
            List.of());
    SolveRecord record = new SolveRecord();
    CompletableFuture<?> running =
        CompletableFuture.runAsync(() -> record.run(unruly("hang", 600), task));

    await().atMost(60, SECONDS).until(() -> record.log.contains(UnrulySolver.SEARCHING));
    record.stop.raise(StopReason.by("test"));
    running.join();

    assertAnswerStands(record, -1, "it did not stop when asked");
    assertThat(NamePacking.unpack(record.arrays()).columns()).containsExactly("bread");
  }

  @Test
  void aResultReplacesAProvisionalAnswerAndKeepsItsWorker() {
    SolveRecord record = new SolveRecord().run(unruly("behave", 60), LARGE_TASK);

    assertThat(record.status()).isEqualTo(SolveStatus.UNFINISHED);
    assertThat(record.summary().warnings()).noneMatch(text -> text.contains("second search"));
    assertThat(pool.processCount()).isOne();
  }

  @Test
  void aRepairThatIsKilledKeepsItsNewerSolution() {
    SolveRecord record =
        new SolveRecord()
            .onIncumbent(
                self -> {
                  if (self.incumbents.get(self.incumbents.size() - 1).objective() == 0.5) {
                    self.stop.force(StopReason.by("test"));
                  }
                })
            .run(unruly("repair", 60), LARGE_TASK);

    assertThat(record.status()).isEqualTo(SolveStatus.INTERRUPTED);
    assertThat(record.objective()).isEqualTo(0.5);
    assertThat(record.directions()).containsOnly(Direction.MAXIMIZE);
    assertThat(record.doubles(Section.VALUES)[0]).isEqualTo(0.5);
    assertThat(record.summary().checked()).isEqualTo(Checked.NOTHING);
  }

  @Test
  void aKilledJobNamesThePeerThatHadTakenIt() {
    pool.setPeers(List.of(ScipLoader.bundled(pool.libraryFolder())));
    Problem mip = SampleProblems.endlessMip();
    SosSets set = new SosSets(DenseProblem.bytes(1), DenseProblem.vectors(new double[] {1, 2}));
    Extensions beyondHighs = new Extensions(QuadraticRows.NONE, set, Indicators.NONE, Cones.NONE);
    Problem problem =
        new Problem(mip.objective(), mip.columns(), mip.rows(), mip.matrix(), beyondHighs);

    SolveRecord record =
        new SolveRecord()
            .onIncumbent(self -> self.stop.force(StopReason.by("test")))
            .run(FreeEngines.highs(pool).withFallback(), EngineFixture.task(problem));

    assertThat(record.status()).isEqualTo(SolveStatus.INTERRUPTED);
    assertThat(record.summary().engine()).startsWith("scip:");
  }

  @Test
  void aWorkerThatDiesBeforeItHasAJobIsNoCrashOfTheSolver() {
    assertFails(
        () -> new SolveRecord().run(unruly("stillborn"), LARGE_TASK),
        ErrorCode.ENGINE_UNAVAILABLE,
        "a broken installation");
  }

  @Test
  void aSolverThatCannotLoadSaysWhy() {
    Engine engine = unruly("unlicensed");
    assertFails(
        () -> new SolveRecord().run(engine, LARGE_TASK),
        ErrorCode.ENGINE_UNAVAILABLE,
        "no licence");
    assertFails(() -> engine.parameter("TimeLimit"), ErrorCode.ENGINE_UNAVAILABLE, "no licence");
    assertThat(pool.processCount()).isZero();
  }

  @Test
  void aWorkerThatDiesWhileIdleCostsNoJob() {
    for (int round = 0; round < 3; round++) {
      workers().forEach(ProcessHandle::destroyForcibly);
      assertThat(new SolveRecord().run(FreeEngines.highs(pool), SMALL_TASK).objective())
          .isEqualTo(36);
    }
    workers().forEach(ProcessHandle::destroyForcibly);
    await().until(() -> pool.processCount() == 0);
  }

  @Test
  void aMonitorThatThrowsEndsTheJobAndItsFiles() {
    SolveRecord record =
        new SolveRecord()
            .onIncumbent(
                self -> {
                  throw new IllegalStateException("from the monitor");
                });
    assertThatThrownBy(() -> record.run(unruly("hang"), LARGE_TASK)).hasMessage("from the monitor");
    assertThat(pool.processCount()).isZero();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aBloatedWorkerIsRetired() {
    new SolveRecord().run(unruly("leak"), LARGE_TASK);
    assertThat(pool.processCount()).isZero();
  }

  @Test
  void idleWorkersRetireExceptForTheSpare() {
    pool.close();
    pool = pool(folder, Duration.ZERO, Duration.ofMillis(100));
    FreeEngines.highs(pool).keepSpare();
    List<ProcessHandle> spare = workers();
    assertThat(unruly("behave").parameter("timelimit")).isPresent();
    await().until(() -> pool.processCount() == 1);
    assertThat(workers()).isEqualTo(spare);
  }

  @Test
  void aSpareThatDiesWhileIdleIsReplaced() {
    pool.close();
    pool = pool(folder, Duration.ZERO, Duration.ofMillis(100));
    FreeEngines.highs(pool).keepSpare();
    ProcessHandle spare = workers().get(0);

    spare.destroyForcibly();

    await().until(() -> workers().stream().anyMatch(worker -> !worker.equals(spare)));
  }

  @Test
  void worksInAFolderTooDeepForASocketAddress() {
    pool.close();
    pool =
        pool(folder.resolve("a long name ".repeat(10) + "end"), Duration.ZERO, Duration.ofHours(1));
    new SolveRecord().run(unruly("behave"), LARGE_TASK);
    assertThat(pool.processCount()).isOne();
  }

  @Test
  void closingThePoolEndsItsJobs() {
    SolveRecord record = new SolveRecord().onIncumbent(self -> pool.close());
    assertFails(() -> record.run(unruly("hang"), LARGE_TASK), ErrorCode.SHUTTING_DOWN, "shutting");
  }

  @Test
  void aWorkerDiesWithItsDaemon(@TempDir Path other) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Process daemon =
        new ProcessBuilder(java, "-cp", classPath, UnrulySolver.class.getName(), other.toString())
            .start();
    try (BufferedReader output = daemon.inputReader(UTF_8)) {
      ProcessHandle worker = ProcessHandle.of(Long.parseLong(output.readLine())).orElseThrow();
      daemon.destroyForcibly();
      // A process that has ended, but that nobody has reaped yet, has no command.
      await().until(() -> worker.info().command().isEmpty());
    } finally {
      daemon.destroyForcibly().onExit().join();
    }
  }

  private WorkerPool pool(Path at, Duration grace, Duration idleLimit) {
    return new WorkerPool(
        new Spool(spoolFolder, Runnable::run), at, grace, 1, idleLimit, idleLimit);
  }

  /** In this pool no job counts as long. */
  private void usePatientPool(int cores) {
    pool.close();
    Duration hour = Duration.ofHours(1);
    Spool spool = new Spool(spoolFolder, Runnable::run);
    pool = new WorkerPool(spool, folder, hour, 1, hour, hour, new WorkerQueue<>(hour, cores));
  }

  private Engine unruly(String behaviour, double... searches) {
    return UnrulySolver.engine(pool, behaviour, searches);
  }

  private static List<ProcessHandle> workers() {
    return ProcessHandle.current().children().toList();
  }

  private static Optional<ProcessHandle> process(SolveRecord record) {
    return ProcessHandle.of(Long.parseLong(record.log.get(0)));
  }

  private static SolveRecord stoppedAtSecondSolution(Consumer<StopSignal> action) {
    return new SolveRecord()
        .onIncumbent(
            record -> {
              if (record.incumbents.size() == 2) {
                action.accept(record.stop);
              }
            });
  }

  private void assertKilled(SolveRecord record, SolveStatus status) {
    assertThat(record.status()).isEqualTo(status);
    assertThat(record.objective()).isEqualTo(1);
    assertThat(record.directions()).containsOnly(Direction.MAXIMIZE);
    assertThat(record.summary().checked()).isEqualTo(Checked.NOTHING);
    assertThat(record.summary().engine()).isEqualTo("unruly:1");
    assertThat(record.summary().figures().bound()).isEqualTo(-1);
    assertThat(record.doubles(Section.VALUES)).hasSize(LARGE).startsWith(1);
    assertThat(pool.processCount()).isZero();
  }

  private void assertAnswerStands(SolveRecord record, double objective, String cause) {
    assertThat(record.status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(record.objective()).isEqualTo(objective);
    assertThat(record.directions()).containsOnly(Direction.MAXIMIZE);
    assertThat(record.doubles(Section.VALUES)).startsWith(objective);
    assertThat(record.summary().checked()).isEqualTo(Checked.SOLUTION);
    assertThat(record.summary().engine()).isEqualTo("unruly:1");
    assertThat(record.summary().warnings())
        .singleElement(STRING)
        .startsWith("the second search did not finish: ")
        .contains(cause);
    assertThat(pool.processCount()).isZero();
  }

  private static void assertFails(Runnable action, ErrorCode code, String words) {
    assertThatThrownBy(action::run)
        .hasMessageContaining(words)
        .extracting(failure -> ((Refusal) failure).code())
        .isEqualTo(code);
  }
}
