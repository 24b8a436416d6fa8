package coptcluster.server.session;

import static coptcluster.server.session.AskingSolver.heard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import coptcluster.engine.Engine;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.OneSidedRows;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.callback.CallbackAnswer;
import coptcluster.model.callback.CallbackContext;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.BundleReader;
import coptcluster.model.packed.CallbackPacking;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.access.AccessControl;
import coptcluster.server.access.AccessSettings;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.engines.EngineSettings;
import coptcluster.server.engines.InstalledEngines;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.history.HistoryRecorder;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.network.Disconnect;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.session.AskingSolver.Conduct;
import coptcluster.server.store.Database;
import coptcluster.server.store.StoreSettings;
import coptcluster.server.tree.Tree;
import coptcluster.server.worker.WorkerPool;
import coptcluster.testing.SampleProblems;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.local.LocalIoHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * A node's sessions with an {@link AskingSolver}, wherever that runs. A job's request id is its
 * retry key.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CallbackContract {
  static final long OUTER = 1;
  static final long INNER = 2;
  private static final Duration GRACE = Duration.ofMinutes(1);
  private static final long CONTROL = 99;
  private static final long MODEL = 1;

  private final ExecutorService blocking = Executors.newCachedThreadPool();
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(1, LocalIoHandler.newFactory());
  private final List<HistoryEntry> history = new CopyOnWriteArrayList<>();
  private Path spoolFolder;
  private InstalledEngines engines;
  private TokenDesk desk;
  private AccessControl access;
  private Database database;
  private Sessions sessions;
  private Wire.SessionOpened opened;
  private long blobs = MODEL;
  WorkerPool workers;
  FakeLink link;

  abstract Engine engine();

  @BeforeAll
  void startNode(@TempDir Path folder) throws IOException {
    ConfigFile config = ConfigFile.at(Files.writeString(folder.resolve("cls.ini"), ""));
    spoolFolder = Files.createDirectory(folder.resolve("spool"));
    Spool spool = new Spool(spoolFolder, blocking);
    workers = new WorkerPool(spool, folder.resolve("workers"), GRACE);
    engines = new InstalledEngines(EngineSettings.read(config), folder, workers);
    engines.start();
    Inventory inventory = engines.describe(new Inventory(1, 1, 1_000, List.of(), "", Set.of()));
    desk = new TokenDesk("node-1", "host:1", inventory, SchedulerSettings.DEFAULTS);
    access = new AccessControl(AccessSettings.read(config), folder, desk, blocking);
    database = new Database(folder.resolve("store"));
    Engine asking = engine();
    // The only engine of that version that a session gives is a waiting worker's.
    JobRunner runner =
        (job, given, task) ->
            (given.version().equals(asking.version()) ? given : asking).run(task, job, job.stop());
    sessions =
        new Sessions(
            new SessionContext(
                SessionSettings.read(config),
                desk,
                engines,
                new HistoryRecorder(runner, desk::address, ended -> history.add(ended.entry())),
                new TokenMeter(System::currentTimeMillis),
                new Tree(desk, access, folder, blocking, address -> {}).queries(),
                spool,
                blocking),
            new ResultStore(database, StoreSettings.read(config), spool));
  }

  @AfterAll
  void stopNode() {
    sessions.close();
    database.close();
    access.close();
    desk.close();
    engines.close();
    workers.close();
    var unused = loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    blocking.shutdown();
  }

  @BeforeEach
  void openSession() throws Exception {
    history.clear();
    link = new FakeLink(sessions, loop, Set.of(Protocol.CALLBACKS));
    link.send(
        Messages.frame(CONTROL).setOpenSession(Wire.OpenSession.newBuilder().setKeepRunning(true)));
    opened = link.await(CONTROL, Wire.Frame::hasSessionOpened).getSessionOpened();
    link.upload(MODEL, ProblemPacking.pack(SampleProblems.smallMip(), Hints.NONE));
  }

  @AfterEach
  void neitherTokenNorFileIsLeft() throws InterruptedException {
    closeSession();
    soon().until(() -> desk.leaseCount() == 0 && spoolFolder.toFile().list().length == 0);
  }

  @Test
  void eachQuestionFollowsTheLogAndGetsItsAnswer() throws Exception {
    steer(Parameters.NONE);
    assertThat(link.log).hasSize(1);
    answer(1, cuts(3), false);
    assertThat(link.question(OUTER).getNumber()).isEqualTo(2);
    assertThat(link.log).endsWith(heard(3, 1));
    answer(2, null, false);
    assertEnds(OUTER, SolveStatus.UNFINISHED, "");
    assertThat(link.log).endsWith(heard(0, 1));
  }

  @Test
  void arraysThatAreTooLargeForAFrameTravelBothWays() throws Exception {
    int width = 150_000;
    link.upload(MODEL, ProblemPacking.pack(SampleProblems.marketSplit(1, width), Hints.NONE));
    Wire.CallbackQuestion question = steer(Parameters.NONE);
    DoubleBuffer point =
        BundleReader.read(new MemoryPayload(question.getData().asReadOnlyByteBuffer()))
            .get(Section.VALUES);
    assertThat(point.limit()).isGreaterThanOrEqualTo(width);
    assertThat(point.get(point.limit() - 1)).isEqualTo(1);
    answer(1, cuts(50_000), false);
    link.question(OUTER);
    assertThat(link.log).endsWith(heard(50_000, 1));
  }

  @Test
  void aQuestionOutlivesACutLinkAndIsAnsweredOnce() throws Exception {
    Wire.CallbackQuestion asked = steer(Parameters.NONE);
    resume(Set.of(Protocol.CALLBACKS));
    assertThat(steer(Parameters.NONE)).isEqualTo(asked);
    answer(1, cuts(1), false);
    assertThat(link.question(OUTER).getNumber()).isEqualTo(2);

    answer(1, cuts(20_000), true);
    answer(3, cuts(20_000), true);
    answer(2, cuts(2), false);
    assertEnds(OUTER, SolveStatus.UNFINISHED, "");
    assertThat(link.log).endsWith(heard(1, 1), heard(2, 1));
    soon().until(() -> spoolFolder.toFile().list().length == 0);
  }

  @Test
  void anAnswerThatInterruptsIsTakenFirst() throws Exception {
    steer(Parameters.NONE);
    answer(1, cuts(4), true);
    assertEnds(OUTER, SolveStatus.INTERRUPTED, "client");
    assertThat(link.log).endsWith(heard(4, 1));
  }

  @Test
  void anInterruptEndsTheWait() throws Exception {
    steer(Parameters.NONE);
    interrupt(OUTER);
    answer(1, cuts(1), false);
    assertEnds(OUTER, SolveStatus.INTERRUPTED, "client");
    assertThat(link.log).hasSize(1);
  }

  @Test
  void theTimeLimitEndsTheWait() throws Exception {
    solve(steered(Parameters.NONE.with(Parameters.TIME_LIMIT, 0.3)));
    soon().until(() -> !history.isEmpty());
    assertThat(history.get(0).status()).isEqualTo("TIMEOUT");
  }

  @Test
  void anAdministratorSeesTheWaitAndEndsIt() throws Exception {
    steer(Parameters.NONE);
    assertThat(view().state()).isEqualTo("callback");
    assertThat(view().job().callbackWait()).isPresent();
    sessions.revoke(request -> true, "root");
    assertEnds(OUTER, SolveStatus.INTERRUPTED, "root");
  }

  @Test
  void aMissingOrMalformedAnswerFailsTheJobAndNotTheSession() throws Exception {
    steer(Parameters.NONE);
    link.send(Messages.frame(0).setCallbackAnswer(answerTo(OUTER, 1).setBlobId(404)));
    assertThat(link.failure(OUTER)).hasMessageContaining("callback's answer");

    solve(steered(Parameters.NONE).setRetryKey(2));
    link.question(2);
    link.upload(++blobs, new MemoryPayload(ByteBuffer.allocate(16)));
    link.send(Messages.frame(0).setCallbackAnswer(answerTo(2, 1).setBlobId(blobs)));
    assertThat(link.failure(2).code()).isEqualTo(ErrorCode.INVALID);
  }

  @Test
  void aClientWithoutTheCapabilityIsNotAsked() throws Exception {
    resume(Set.of());
    solve(steered(Parameters.NONE));
    assertThat(link.failure(OUTER).code()).isEqualTo(ErrorCode.UNSUPPORTED);
    assertThat(view().state()).isEqualTo("idle");
  }

  @Test
  void aFollowerIsNotAsked() throws Exception {
    steer(Parameters.NONE);
    FakeLink follower = new FakeLink(sessions, loop, Set.of(Protocol.CALLBACKS));
    follower.send(
        Messages.frame(7).setAttach(Wire.Attach.newBuilder().setJobId(view().job().id())));
    follower.awaitSolving(7);
    finishOuter();
    assertThat(Messages.fromWire(follower.result(7)).status()).isEqualTo(SolveStatus.UNFINISHED);
  }

  @Test
  void innerJobsRunInTheWaitingProcessAndCountAsPartOfTheOuter() throws Exception {
    steer(Parameters.NONE);
    for (long key = INNER; key < INNER + 3; key++) {
      solve(inner(Conduct.RETURN.parameters()).setRetryKey(key));
      assertEnds(key, SolveStatus.UNFINISHED, "");
    }
    assertThat(link.log).hasSize(4).containsOnly(link.log.get(0));
    assertThat(desk.leaseCount()).isEqualTo(1);
    finishOuter();
    assertThat(history).hasSize(1);
  }

  @Test
  void theOuterJobKeepsItsOwnLog() throws Exception {
    steer(Parameters.NONE);
    solve(inner(Conduct.ECHO.parameters()));
    assertEnds(INNER, SolveStatus.UNFINISHED, "");
    assertThat(link.log).doesNotContain("echo");
    finishOuter();
    assertThat(link.log).contains("echo");
  }

  @Test
  void anAnswerWaitsForTheInnerJob() throws Exception {
    startBoth(Conduct.AWAIT_STOP);
    answer(1, null, false);
    soon().until(() -> view().job().callbackWait().isEmpty());
    interrupt(INNER);
    assertEnds(INNER, SolveStatus.INTERRUPTED, "client");
    link.question(OUTER);
    assertThat(link.log).endsWith(heard(0, 1));
  }

  @Test
  void bothJobsAreResumedAndConfirmedByTheirOwnKeys() throws Exception {
    startBoth(Conduct.AWAIT_STOP);
    resume(Set.of(Protocol.CALLBACKS));
    solve(inner(Conduct.AWAIT_STOP.parameters()));
    steer(Parameters.NONE);
    interrupt(INNER);
    assertEnds(INNER, SolveStatus.INTERRUPTED, "client");
    finishOuter();

    solve(inner(Conduct.AWAIT_STOP.parameters()));
    assertEnds(INNER, SolveStatus.INTERRUPTED, "client");
    link.send(Messages.frame(0).setDrop(Wire.Drop.newBuilder().setFinishedKey(INNER)));
    solve(inner(Conduct.AWAIT_STOP.parameters()));
    assertThat(link.failure(INNER)).hasMessageContaining("is not new");
    solve(steered(Parameters.NONE));
    assertEnds(OUTER, SolveStatus.UNFINISHED, "");
  }

  @Test
  void anInnerJobAfterTheOuterOnesEndLeavesItsResult() throws Exception {
    steer(Parameters.NONE);
    interrupt(OUTER);
    solve(inner(Conduct.RETURN.parameters()));
    assertEnds(INNER, SolveStatus.UNFINISHED, "");
    assertEnds(OUTER, SolveStatus.INTERRUPTED, "client");
    solve(steered(Parameters.NONE));
    assertEnds(OUTER, SolveStatus.INTERRUPTED, "client");
    assertThat(history).hasSize(2);
  }

  @Test
  void aFailedInnerJobCostsTheOuterNothing() throws Exception {
    steer(Parameters.NONE);
    solve(inner(Conduct.FAIL.parameters()));
    assertThat(link.failure(INNER)).hasMessageContaining("a fault of the library");
    finishOuter();
  }

  @Test
  void onlyOneUnsteeredJobRunsInsideTheCallbackThatItNames() throws Exception {
    steer(Parameters.NONE);
    solve(steered(Parameters.NONE).setRetryKey(5).setWithinKey(OUTER));
    assertThat(link.failure(5).code()).isEqualTo(ErrorCode.UNSUPPORTED);
    assertNoRoom(inner(Parameters.NONE).setRetryKey(5).setWithinKey(0));
    assertNoRoom(inner(Parameters.NONE).setRetryKey(5).setWithinKey(4));
    solve(inner(Conduct.AWAIT_STOP.parameters()));
    assertNoRoom(inner(Parameters.NONE).setRetryKey(5));
    assertNoRoom(inner(Parameters.NONE).setRetryKey(5).setWithinKey(INNER));
  }

  @Test
  void closingTheSessionStopsBothJobs() throws Exception {
    startBoth(Conduct.AWAIT_STOP);
    assertThat(view().jobs()).hasSize(2);
    closeSession();
    assertEnds(INNER, SolveStatus.INTERRUPTED, "client");
    assertEnds(OUTER, SolveStatus.INTERRUPTED, "client");
  }

  @Test
  void aDrainLetsTheCallbackSolve() throws Exception {
    steer(Parameters.NONE);
    sessions.evacuate();
    try {
      solve(inner(Conduct.RETURN.parameters()));
      assertEnds(INNER, SolveStatus.UNFINISHED, "");
      finishOuter();
    } finally {
      sessions.cancelEvacuation();
    }
  }

  private void assertNoRoom(Wire.Solve.Builder solve) throws InterruptedException {
    solve(solve);
    Refusal refusal = link.failure(solve.getRetryKey());
    assertThat(refusal).hasMessageContaining("one job at a time");
  }

  static ConditionFactory soon() {
    return await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofSeconds(60));
  }

  SessionView view() {
    return sessions.views().get(0);
  }

  boolean isTokenFree() {
    return desk.leaseCount() == 0;
  }

  private void closeSession() throws InterruptedException {
    link.send(Messages.frame(CONTROL).setCloseSession(Wire.CloseSession.getDefaultInstance()));
    link.await(CONTROL, Wire.Frame::hasDone);
  }

  private void resume(Set<String> capabilities) throws InterruptedException {
    link.cut(Disconnect.SILENT);
    link = new FakeLink(sessions, loop, capabilities);
    link.send(
        Messages.frame(CONTROL)
            .setResumeSession(
                Wire.ResumeSession.newBuilder()
                    .setSessionId(opened.getSessionId())
                    .setResumeSecret(opened.getResumeSecret())));
    link.await(CONTROL, Wire.Frame::hasSessionOpened);
  }

  private static Wire.Solve.Builder order(Parameters parameters, int contexts) {
    return Wire.Solve.newBuilder()
        .setModelId(MODEL)
        .setOrder(
            Wire.JobOrder.newBuilder()
                .setParameters(Messages.toWire(parameters))
                .setCallbackContexts(contexts));
  }

  static Wire.Solve.Builder steered(Parameters parameters) {
    return order(parameters, CallbackContext.MIPRELAX.bit()).setRetryKey(OUTER);
  }

  static Wire.Solve.Builder inner(Parameters parameters) {
    return order(parameters, 0).setRetryKey(INNER).setWithinKey(OUTER);
  }

  void solve(Wire.Solve.Builder solve) {
    link.send(Messages.frame(solve.getRetryKey()).setSolve(solve));
  }

  /** Sends the outer job's Solve, and returns its open question. */
  Wire.CallbackQuestion steer(Parameters parameters) throws InterruptedException {
    solve(steered(parameters));
    return link.question(OUTER);
  }

  void startBoth(Conduct conduct) throws InterruptedException {
    steer(Parameters.NONE);
    solve(inner(conduct.parameters()));
    link.awaitSolving(INNER);
  }

  void interrupt(long key) {
    link.send(Messages.frame(0).setInterrupt(Wire.Interrupt.newBuilder().setRetryKey(key)));
  }

  private static Wire.CallbackAnswer.Builder answerTo(long key, long number) {
    return Wire.CallbackAnswer.newBuilder().setRetryKey(key).setNumber(number);
  }

  private void answer(long number, Bundle arrays, boolean interrupts) throws IOException {
    Wire.CallbackAnswer.Builder answer = answerTo(OUTER, number).setInterrupt(interrupts);
    if (arrays != null) {
      link.upload(++blobs, arrays);
      answer.setBlobId(blobs);
    }
    link.send(Messages.frame(0).setCallbackAnswer(answer));
  }

  /** Answers both questions, of which the first has been read. */
  void finishOuter() throws Exception {
    answer(1, null, false);
    link.question(OUTER);
    answer(2, null, false);
    assertEnds(OUTER, SolveStatus.UNFINISHED, "");
  }

  void assertEnds(long key, SolveStatus status, String stoppedBy) throws InterruptedException {
    Wire.JobSummary result = link.result(key);
    assertThat(Messages.fromWire(result).status()).isEqualTo(status);
    assertThat(result.getStoppedBy()).isEqualTo(stoppedBy);
  }

  /** An answer with so many copies of the cut that the first column is at most 1. */
  private static Bundle cuts(int count) {
    double[] ones = new double[count];
    byte[] senses = new byte[count];
    Arrays.fill(ones, 1);
    Arrays.fill(senses, OneSidedRows.LESS_EQUAL);
    SparseVectors linear =
        new SparseVectors(
            IntBuffer.wrap(IntStream.rangeClosed(0, count).toArray()),
            IntBuffer.allocate(count),
            DoubleBuffer.wrap(ones));
    OneSidedRows cuts = new OneSidedRows(linear, ByteBuffer.wrap(senses), DoubleBuffer.wrap(ones));
    return CallbackPacking.pack(
        new CallbackAnswer(OneSidedRows.NONE, cuts, SparseVectors.NONE, false));
  }
}
