package coptcluster.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.network.Caller;
import coptcluster.server.network.SecretClaim;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import coptcluster.server.store.Database;
import coptcluster.server.store.StoreSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultKeeperTest {
  private static final int LARGE = Spool.MAX_IN_MEMORY_BYTES + 1;
  private static final Duration KEEP = Duration.ofDays(1);

  @TempDir Path folder;
  private Database database;
  private Spool spool;
  private long now;

  @BeforeEach
  void open() throws IOException {
    database = new Database(folder.resolve("store"));
    spool = new Spool(Files.createDirectory(folder.resolve("spool")), Runnable::run);
  }

  @AfterEach
  void close() {
    database.close();
  }

  /** One with room for two large results. */
  private ResultKeeper keeper() {
    StoreSettings settings = new StoreSettings(KEEP, KEEP, 4L * (2 * LARGE + 10_000), 0);
    return new ResultKeeper(new ResultStore(database, settings, spool), () -> now);
  }

  private List<WaitingResult> afterRestart() {
    return keeper().restore(KEEP).stream().map(ResultStore.Stored::result).toList();
  }

  private static byte[] bytes(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  private WaitingResult result(String sessionId, int size) {
    Caller caller =
        new Caller(Wire.Role.ROLE_CLIENT, InetAddress.getLoopbackAddress(), "ann", "desk")
            .asProven()
            .withSecret(new SecretClaim("abc", false));
    Request request =
        SessionRequests.fromWire(sessionId, caller.who(), Wire.OpenSession.getDefaultInstance());
    Lease lease = new Lease(request, new EngineVersion("highs", "1.2"), false);
    Job job = new Job(sessionId + "-9", 7, lease, caller, Duration.ZERO, spool);
    job.events()
        .add(
            Wire.JobEvent.newBuilder().setIncumbent(Wire.Figures.getDefaultInstance()),
            new MemoryPayload(ByteBuffer.wrap(bytes(8))));
    job.log(Collections.nCopies(9, "x".repeat(8_000)));
    job.events()
        .add(
            Wire.JobEvent.newBuilder().setResult(Wire.JobSummary.getDefaultInstance()),
            new MemoryPayload(ByteBuffer.wrap(bytes(size))));
    job.markEnded();
    return new WaitingResult(
        new SessionIdentity(lease, caller, SessionSecret.of(SessionSecret.generate())),
        new SessionEnd(StopReason.by("the administrator"), true),
        job);
  }

  private static void assertEvent(JobEvents.Entry entry, long sequence, int size)
      throws IOException {
    assertThat(entry.event().getSequence()).isEqualTo(sequence);
    assertThat(entry.data().copy(0, (int) entry.data().size()).array()).isEqualTo(bytes(size));
  }

  @ParameterizedTest
  @ValueSource(ints = {16, LARGE})
  void aResultComesBackWithItsOwnerAndItsEventsNumbersButNoLongLog(int size) throws IOException {
    WaitingResult stored = result("node-1-1", size);
    keeper().update(() -> List.of(stored));

    WaitingResult restored = afterRestart().get(0);

    assertThat(restored.session()).isEqualTo(stored.session());
    assertThat(restored.end()).isEqualTo(stored.end());
    assertThat(restored.job().id()).isEqualTo("node-1-1-9");
    assertThat(restored.job().retryKey()).isEqualTo(7);
    assertEvent(restored.job().events().after(0), 1, 8);
    assertEvent(restored.job().events().after(1), 3, size);
  }

  @Test
  void aResultThatHasGoneLeavesNothingButItsReaderMayFinish() throws IOException {
    keeper().update(() -> List.of(result("node-1-1", LARGE)));
    ResultKeeper restarted = keeper();
    JobEvents.Entry reading = restarted.restore(KEEP).get(0).result().job().events().after(2);

    restarted.update(List::of);

    assertThat(afterRestart()).isEmpty();
    assertThat(database.<Long>read(sql -> sql.number("SELECT bytes FROM usage"))).isZero();
    assertThat(folder.resolve("store/files")).isEmptyDirectory();
    assertEvent(reading, 3, LARGE);
  }

  @Test
  void withNoResultWaitingTheDatabaseIsNotMade() {
    ResultKeeper keeper = keeper();

    assertThat(keeper.restore(KEEP)).isEmpty();
    assertThat(keeper.flush(List::of)).isZero();
    assertThat(folder.resolve("store")).doesNotExist();
  }

  @Test
  void aResultOverTheQuotaIsStoredOnceThereIsRoom() {
    List<WaitingResult> all =
        List.of(result("node-1-1", LARGE), result("node-1-2", LARGE), result("node-1-3", LARGE));
    ResultKeeper keeper = keeper();

    assertThat(keeper.flush(() -> all)).isEqualTo(1);
    assertThat(keeper.flush(() -> all.subList(1, 3))).isZero();
    assertThat(afterRestart())
        .extracting(each -> each.session().id())
        .containsExactlyInAnyOrder("node-1-2", "node-1-3");
  }

  @Test
  void aFailingDiskLeavesTheResultInMemoryAndIsTriedAgainAfterAPause() throws IOException {
    Path obstacle = Files.createFile(folder.resolve("store"));
    List<WaitingResult> waiting = List.of(result("node-1-1", LARGE));
    ResultKeeper keeper = keeper();

    assertThat(keeper.flush(() -> waiting)).isEqualTo(1);
    assertEvent(waiting.get(0).job().events().after(2), 3, LARGE);

    Files.delete(obstacle);
    now = 9_999;
    keeper.update(() -> waiting);
    assertThat(afterRestart()).isEmpty();
    now = 10_000;
    keeper.update(() -> waiting);
    assertThat(afterRestart()).hasSize(1);
  }

  @Test
  void aResultWhoseFileIsLostDoesNotTakeTheOthersWithIt() throws IOException {
    keeper().update(() -> List.of(result("node-1-1", LARGE), result("node-1-2", 16)));
    PathUtils.cleanDirectory(folder.resolve("store/files"));

    assertThat(afterRestart()).extracting(each -> each.session().id()).containsExactly("node-1-2");
  }
}
