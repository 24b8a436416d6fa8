package coptcluster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.batch.BatchReport;
import coptcluster.fake.CutLinkContract;
import coptcluster.fake.FakeClock;
import coptcluster.fake.FakeNode;
import coptcluster.fake.Script;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Section;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.ResultBytes;
import coptcluster.protocol.StopReasons;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.JobsWire.Followed;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.history.History;
import coptcluster.server.network.Caller;
import coptcluster.server.session.BatchSession;
import coptcluster.server.store.Content;
import coptcluster.server.store.Database;
import coptcluster.server.store.StoreSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A home with a real store, on fake links. */
class AttemptRunnerTest extends CutLinkContract implements LiveJob.Home {
  private static final Duration KEEP = Duration.ofDays(1);

  private static final AttemptRunner.Compounds NO_COMPOUNDS =
      new AttemptRunner.Compounds() {
        @Override
        public BatchSession sessionFor(LiveJob job, BatchSession own) {
          return own;
        }

        @Override
        public void runPart(LiveJob part, BatchSession session, StopSignal shutdown) {
          throw new AssertionError("no job here is a part");
        }
      };

  @TempDir Path folder;
  private Database database;
  private JobStore store;
  private Spool spool;
  private int jobs;
  private boolean waiting;

  @BeforeEach
  void open() throws IOException {
    database = new Database(folder.resolve("store"));
    store =
        new JobStore(
            database,
            new History(database, new History.Retention(KEEP, KEEP, 0), Runnable::run),
            new StoreSettings(KEEP, KEEP, 1L << 30, 0));
    spool = new Spool(Files.createDirectories(folder.resolve("spool")), Runnable::run);
  }

  @AfterEach
  void close() {
    database.close();
  }

  private LiveJob submit() {
    Caller owner =
        new Caller(Wire.Role.ROLE_CLIENT, InetAddress.getLoopbackAddress(), "ann", "desk");
    Task task = Script.task();
    StoredJob record =
        JobRecords.submitted(
            "id" + ++jobs,
            owner,
            Wire.Submit.newBuilder().setOrder(Messages.toWire(task)).build(),
            1);
    Database.await(store.insert(record, "", Content.of(task.model())));
    LiveJob job = new LiveJob(record, this);
    job.enqueue();
    return job;
  }

  private Wire.BatchJob run(LiveJob job, FakeNode node, FakeClock clock) {
    AttemptRunner runner = new AttemptRunner(store, spool, clock, NO_COMPOUNDS);
    while (waiting) {
      waiting = false;
      String address = node.address.toString();
      runner.run(
          job,
          address,
          () -> new LinkedBatchSession(FakeNode.dialler(node), clock, address, "ticket"));
      clock.pass(Duration.ofSeconds(10));
    }
    return job.end().join();
  }

  @Override
  protected Followed follow(FakeNode node, FakeClock clock) {
    LiveJob job = submit();
    run(job, node, clock);
    JobStore.Kept kept = store.open(job.id());
    Summary summary = Messages.fromWire(kept.job().getStatus().getSummary());
    return new Followed(
        summary.status(),
        summary.figures().objective(),
        ResultBytes.arrays(kept.solution().orElseThrow()),
        store.readLog(kept.job(), 0).toStringUtf8().lines().toList());
  }

  @Test
  void aJobThatIsCancelledDuringItsUploadStopsThere() {
    FakeClock clock = new FakeClock();
    FakeNode node = new FakeNode("a", clock, new Script().result(SolveStatus.OPTIMAL, 1));
    LiveJob job = submit();
    AtomicInteger uploads = new AtomicInteger();
    node.path =
        (link, frame) -> {
          if (frame.hasUpload() && uploads.incrementAndGet() == 1) {
            var unused = job.cancel(StopReason.by("administrator root@a"));
          }
          return false;
        };

    Wire.BatchJob ended = run(job, node, clock);

    assertThat(Script.task().model().size()).isGreaterThan(2L * Protocol.CHUNK_BYTES);
    assertThat(uploads).hasValue(1);
    assertThat(node.jobs).isEmpty();
    assertThat(node.sessions()).isEmpty();
    assertThat(BatchReport.status(ended)).isEqualTo("INTERRUPTED");
    assertThat(StopReasons.of(ended.getSummary())).hasValue(StopReason.by("administrator root@a"));
  }

  @Test
  void aWorseSolutionOfALaterAttemptReplacesNothingThoughNoBoundIsKnown() {
    FakeClock clock = new FakeClock();
    Script crash = new Script().incumbent(12).failure(ErrorCode.ENGINE_CRASHED);
    FakeNode node =
        new FakeNode("a", clock, crash, new Script().incumbent(10).result(SolveStatus.TIMEOUT, 11));

    Followed followed = follow(node, clock);

    assertThat(node.jobs.get(1).startsFrom(12)).isTrue();
    assertThat(followed.objective()).isEqualTo(12);
    assertThat(followed.arrays().get(Section.VALUES).get(0)).isEqualTo(12);
  }

  @Test
  void aDisplacedJobWaitsAgainWithItsSolutionAndSaysSoFromThenOn() {
    FakeClock clock = new FakeClock();
    StopReason night = new StopReason(StopReason.Kind.DISPLACED, "reservation night");
    FakeNode node =
        new FakeNode(
            "a",
            clock,
            new Script().stopped(night, 12),
            new Script().result(SolveStatus.OPTIMAL, 13));
    LiveJob job = submit();
    assertThat(job.record().getWishes().getDisplaced()).isFalse();

    assertThat(BatchReport.status(run(job, node, clock))).isEqualTo("OPTIMAL");
    assertThat(node.jobs.get(1).startsFrom(12)).isTrue();
    StoredJob stored = store.find(job.id()).orElseThrow();
    assertThat(stored.getWishes().getDisplaced()).isTrue();
    assertThat(stored.getCrashes()).isZero();
  }

  @Test
  void aNodeThatIsTooOldForTheActionFailsNoJob() {
    FakeClock clock = new FakeClock();
    Refusal released =
        new Refusal(ErrorCode.UNSUPPORTED, "this server does not know action 7; upgrade it");
    FakeNode node =
        new FakeNode(
            "a",
            clock,
            new Script().failure(released),
            new Script().result(SolveStatus.OPTIMAL, 1));

    assertThat(BatchReport.status(run(submit(), node, clock))).isEqualTo("OPTIMAL");
  }

  @Override
  public String request(LiveJob job, StoredJob record, List<String> avoided) {
    waiting = true;
    return "request";
  }

  @Override
  public void release(String requestId) {
    waiting = false;
  }

  @Override
  public void later(Runnable task) {
    task.run();
  }

  @Override
  public CompletableFuture<?> save(StoredJob record) {
    return store.save(record, Database.Pace.AT_ONCE);
  }

  @Override
  public CompletableFuture<?> saveEnd(LiveJob job, Ending ending) {
    return store.end(ending, Database.Pace.AT_ONCE);
  }

  @Override
  public CompletableFuture<?> discard(LiveJob job) {
    return store.discard(job.id());
  }
}
