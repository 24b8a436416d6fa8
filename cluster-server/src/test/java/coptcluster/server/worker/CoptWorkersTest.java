package coptcluster.server.worker;

import static coptcluster.testing.CoptLibraries.AWAIT_INTERRUPT;
import static coptcluster.testing.CoptLibraries.FAIL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import coptcluster.engine.Engine;
import coptcluster.engine.SolverRecipe;
import coptcluster.engine.copt.CoptFolder;
import coptcluster.engine.copt.CoptFolderLoader;
import coptcluster.engine.copt.CoptLicense;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.testing.CoptLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workers under a floating licence. The ledger has + for each one taken and - for each return. */
class CoptWorkersTest {
  private static final Duration NEVER = Duration.ofHours(1);

  @TempDir Path folder;
  private Path ledger;
  private Path library;
  private WorkerPool pool;

  @BeforeEach
  void start() throws IOException {
    pool = pool(NEVER);
    ledger = Files.createFile(folder.resolve("ledger"));
    library = CoptLibraries.standIn(folder, "8.0.5", CoptLibraries.ledgerMacro(ledger));
  }

  @AfterEach
  void stop() {
    pool.close();
  }

  private WorkerPool pool(Duration licenseIdleLimit) {
    return new WorkerPool(
        new Spool(folder, Runnable::run), folder, NEVER, 1, NEVER, licenseIdleLimit);
  }

  private Engine engine(String server) throws IOException {
    CoptFolder copy =
        CoptFolder.create(folder, library, new CoptLicense.Leased(Map.of("Floating", server)));
    return pool.engine(
        new EngineVersion("copt", "8.0.5"),
        CoptFolderLoader.class,
        CoptFolderLoader.settings(copy),
        true,
        Map.of());
  }

  private static Task task(int mischief) {
    return EngineFixture.task(
        Action.SOLVE,
        CoptLibraries.withoutRows(),
        Hints.NONE,
        Parameters.NONE.with(CoptLibraries.MISCHIEF, mischief));
  }

  private static void assertSolves(Engine engine) {
    assertThat(new SolveRecord().run(engine, task(0)).objective()).isEqualTo(7);
  }

  private void awaitLedger(String entries) {
    await().atMost(60, SECONDS).untilAsserted(() -> assertThat(ledger).hasContent(entries));
  }

  @Test
  void twoSolvesTakeTwoLicencesAndReadingAFileTakesNone() throws IOException {
    Engine engine = engine("server");
    engine.keepSpare();
    Task read =
        Task.of(Action.READ, new MemoryPayload(UTF_8.encode("TimeLimit 5\n")), Parameters.NONE);
    new SolveRecord().run(engine, read.withFile("par", "my.par"));
    assertThat(ledger).isEmptyFile();

    SolveRecord first = new SolveRecord();
    CompletableFuture<?> running =
        CompletableFuture.runAsync(() -> first.run(engine, task(AWAIT_INTERRUPT)));
    awaitLedger("+");
    assertSolves(engine);
    assertSolves(engine);
    first.stop.raise(StopReason.by("test"));
    running.join();
    assertThat(ledger).hasContent("++");

    pool.close();
    assertThat(ledger).hasContent("++--");
  }

  @Test
  void aRehearsalTakesNoLicence() throws IOException {
    CoptFolder copy =
        CoptFolder.create(folder, library, new CoptLicense.Leased(Map.of("Floating", "server")));
    SolverRecipe recipe = SolverRecipe.of(CoptFolderLoader.class, CoptFolderLoader.settings(copy));
    WorkerWire.Load load =
        WorkerPool.load(new EngineVersion("copt", "8.0.5"), recipe).setLeased(true).build();

    pool.start(load).awaitReady(() -> true);

    assertThat(ledger).isEmptyFile();
  }

  @Test
  void anIdleWorkerReturnsItsLicenceAndLivesOn() throws IOException {
    pool.close();
    pool = pool(Duration.ofMillis(100));
    Engine engine = engine("server");
    assertSolves(engine);
    List<ProcessHandle> workers = ProcessHandle.current().children().toList();

    awaitLedger("+-");
    assertSolves(engine);
    awaitLedger("+-+-");
    assertThat(ProcessHandle.current().children()).hasSize(1).isEqualTo(workers);
  }

  @Test
  void anIdleWorkerOfAnotherVersionMakesRoomFirst() throws IOException {
    assertSolves(engine("server"));
    assertSolves(engine("server"));

    assertThat(ledger).hasContent("+-+");
  }

  @Test
  void aQuestionAboutAParameterKeepsNoLicence() throws IOException {
    assertThat(engine("server").parameter(CoptLibraries.MISCHIEF)).isPresent();

    assertThat(ledger).hasContent("+-");
  }

  @Test
  void aWorkerThatFailsUnexplainedReturnsItsLicenceAndGetsNoOtherJob() throws IOException {
    Engine engine = engine("server");
    assertThatThrownBy(() -> new SolveRecord().run(engine, task(FAIL)))
        .hasMessageContaining("Cannot change instruction set");

    assertThat(ledger).hasContent("+-");
    assertSolves(engine);
  }

  @Test
  void aRefusedLicenceIsTheNodesFaultRatherThanTheJobs() throws IOException {
    Engine engine = engine("refuse");

    assertThatThrownBy(() -> assertSolves(engine))
        .hasMessageContaining("The licence server said no")
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.ENGINE_UNAVAILABLE));
  }
}
