package coptcluster.server.batch;

import static coptcluster.server.store.Database.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.compound.Strategy.Wish;
import coptcluster.server.history.History;
import coptcluster.server.history.HistoryFilter;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Owner;
import coptcluster.server.network.SecretClaim;
import coptcluster.server.store.Content;
import coptcluster.server.store.Database;
import coptcluster.server.store.StoreSettings;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes that come twice, or on the strength of a record that has changed since. */
class JobStoreTest {
  private static final Duration KEEP = Duration.ofDays(1);
  private static final int MODEL_BYTES = Spool.MAX_IN_MEMORY_BYTES + 1;

  @TempDir Path folder;
  private final long now = System.currentTimeMillis();
  private Database database;
  private History history;
  private JobStore store;
  private StoredJob ended;

  @BeforeEach
  void storeAJobThatHasEnded() {
    database = new Database(folder);
    history = new History(database, new History.Retention(KEEP, KEEP, 0), Runnable::run);
    store = new JobStore(database, history, new StoreSettings(KEEP, KEEP, 1 << 20, 0));
    Caller owner =
        new Caller(Wire.Role.ROLE_CLIENT, InetAddress.getLoopbackAddress(), "ann", "desk");
    StoredJob job = JobRecords.submitted("id", owner, Wire.Submit.getDefaultInstance(), now);
    await(store.insert(job, "", Content.of(new MemoryPayload(ByteBuffer.allocate(MODEL_BYTES)))));
    ended = end(job, now);
  }

  @AfterEach
  void close() {
    database.close();
  }

  private StoredJob end(StoredJob job, long when) {
    StoredJob over = JobRecords.cancelled(job, when);
    await(store.end(new Ending(over), Database.Pace.AT_ONCE));
    return over;
  }

  @Test
  void aShortLogIsReadOnIntoTheFileOfARerunAndGoesWithItsJob() {
    StoredJob job = submittedAt("short", now);
    await(store.insert(job, "", store.open("id").sharedModel()));
    Ending first =
        new Ending(JobRecords.cancelled(job, now), null, ByteString.copyFromUtf8("één\n"));
    await(store.end(first, Database.Pace.GATHERED));
    await(store.end(first, Database.Pace.AT_ONCE));
    StoredJob again = JobRecords.rerun(store.find("short").orElseThrow(), now);
    await(store.reopen(again, now));
    store.log("short").add(List.of("two"));
    end(again, now + 1);

    StoredJob kept = store.find("short").orElseThrow();
    assertThat(LongStream.of(-1, 0, 2, 6, 7, 10).mapToObj(at -> store.readLog(kept, at)))
        .map(ByteString::toStringUtf8)
        .containsExactly("", "één\n", "én\n", "two\n", "wo\n", "");
    assertThat(number("SELECT bytes FROM usage")).isEqualTo(MODEL_BYTES + 10);

    await(store.delete("short"));
    assertThat(number("SELECT count(*) FROM short_log")).isZero();
    assertThat(number("SELECT bytes FROM usage")).isEqualTo(MODEL_BYTES);
  }

  @Test
  void aPartLeavesNothingButALineOfHistoryAndThatOnlyIfItRan() {
    Wish wish = new Wish("", 0, true);
    StoredJob waited = PartRecords.of("waited", ended, wish);
    StoredJob ran =
        JobRecords.started(
            PartRecords.of("ran", ended, wish), Wire.SessionOpened.getDefaultInstance(), now);
    for (StoredJob part : List.of(waited, ran)) {
      await(store.insert(part, "", Content.of(Bundle.EMPTY)));
      store.log(part.getStatus().getJobId()).note("a line");
      end(part, now);
    }

    assertThat(number("SELECT count(*) FROM job")).isOne();
    assertThat(number("SELECT bytes FROM usage")).isEqualTo(MODEL_BYTES);
    assertThat(number("SELECT count(*) FROM history WHERE job = 'ran'")).isOne();
    assertThat(number("SELECT count(*) FROM history WHERE job = 'waited'")).isZero();
    assertThat(store.log("ran").hasFile()).isFalse();
    assertThat(store.find("ran").orElseThrow().getStatus().getEndedMillis()).isEqualTo(now);
  }

  @Test
  void aClientCannotMakeItsJobSpareOrProofAgainstReservations() {
    Wire.Submit submit =
        Wire.Submit.newBuilder()
            .setWishes(Wire.OpenSession.newBuilder().setSpare(true).setDisplaced(true))
            .build();

    assertThat(JobRecords.request(submit)).isEqualTo(Wire.OpenSession.getDefaultInstance());
  }

  private long number(String query) {
    return database.read(sql -> sql.number(query));
  }

  @Test
  void aCopyOfAJobThatHasJustBeenDeletedIsRefused() {
    Content model = store.open("id").sharedModel();
    await(store.delete("id"));

    assertThatThrownBy(() -> await(store.insert(submittedAt("copy", now), "", model)))
        .hasMessageContaining("has been deleted");
    assertThat(store.find("copy")).isEmpty();
  }

  @Test
  void aSearchStartsAtAnyTimeThoughJobsShareOneOrAreGone() {
    Content model = store.open("id").sharedModel();
    int[] later = {10, 20, 20, 30, 40, 50};
    for (int index = 0; index < later.length; index++) {
      await(store.insert(submittedAt("j" + index, now + later[index]), "", model));
    }
    await(store.discard("j3"));
    await(store.discard("j4"));

    assertThat(idsBefore(now)).isEmpty();
    assertThat(idsBefore(now + 20)).containsExactly("j0", "id");
    assertThat(idsBefore(now + 21)).containsExactly("j2", "j1", "j0", "id");
    assertThat(idsBefore(now + 50)).containsExactly("j2", "j1", "j0", "id");
    assertThat(idsBefore(now + 51)).startsWith("j5");
  }

  private static StoredJob submittedAt(String id, long millis) {
    return JobRecords.submitted(
        id, ann("127.0.0.1", "mine"), Wire.Submit.getDefaultInstance(), millis);
  }

  private List<String> idsBefore(long millis) {
    return store
        .searches()
        .searchBefore(millis, new JobSearch("", "", "", Set.of(), "", 10), Optional.empty())
        .stream()
        .map(job -> job.getStatus().getJobId())
        .toList();
  }

  private static Caller ann(String address, String fingerprint) {
    return new Caller(
            Wire.Role.ROLE_CLIENT,
            NetUtil.createInetAddressFromIpAddressString(address),
            "ann",
            "desk")
        .withSecret(new SecretClaim(fingerprint, !fingerprint.equals(Owner.NO_SECRET)));
  }

  private static StoredJob job(String id, Caller owner) {
    return JobRecords.submitted(id, owner, Wire.Submit.getDefaultInstance(), 1);
  }

  private String insert(StoredJob job, String key, int bytes) {
    return await(store.insert(job, key, Content.of(new MemoryPayload(ByteBuffer.allocate(bytes)))));
  }

  @Test
  void aRetryKeyLeadsOnlyToItsOwnersJob() {
    List<Caller> owners =
        List.of(
            ann("10.0.0.1", "one"),
            ann("10.0.0.1", "two"),
            ann("10.0.0.1", "one").asProven(),
            ann("10.0.0.1", Owner.NO_SECRET),
            ann("10.0.0.2", Owner.NO_SECRET));
    for (String round : List.of("first", "again")) {
      for (int index = 0; index < owners.size(); index++) {
        assertThat(insert(job(round + index, owners.get(index)), "key", 1))
            .isEqualTo("first" + index);
      }
    }
    assertThat(insert(job("moved", ann("10.0.0.9", "one")), "key", 1)).isEqualTo("first0");
    assertThat(insert(job("forged", ann("10.0.0.2", Owner.NO_SECRET)), "10.0.0.1\ndesk\nkey", 1))
        .isEqualTo("forged");

    insert(job("old", owners.get(0)).toBuilder().clearFingerprint().build(), "sweep", 1);
    assertThat(insert(job("new", owners.get(1)), "sweep", 1)).isEqualTo("old");
  }

  @Test
  void theStoreListsWhatTheRuleOfOwnershipSays() {
    Caller one = ann("10.0.0.1", "one");
    Caller bob = new Caller(Wire.Role.ROLE_CLIENT, one.address(), "bob", "desk");
    List<StoredJob> all =
        List.of(
            job("secret", one),
            job("key", one.asProven()),
            job("none", ann("10.0.0.1", Owner.NO_SECRET)),
            job("old", one).toBuilder().clearFingerprint().build());
    all.forEach(job -> insert(job, "", 1));

    Map.of(
            one,
            List.of("secret", "old"),
            one.asProven(),
            List.of("secret", "key", "old"),
            one.withSecret(new SecretClaim("one", false)),
            List.of("old"),
            ann("10.0.0.1", "two"),
            List.of("old"),
            ann("10.0.0.1", Owner.NO_SECRET),
            List.of("old"),
            bob.withSecret(one.secret()),
            List.of("secret"),
            bob,
            List.<String>of())
        .forEach(
            (caller, expected) -> {
              assertThat(
                      store
                          .searches()
                          .search(new JobSearch("", "", "", Set.of(), "", 9), Optional.of(caller)))
                  .extracting(job -> job.getStatus().getJobId())
                  .containsExactlyInAnyOrderElementsOf(expected);
              assertThat(all)
                  .filteredOn(job -> JobRecords.ownership(job).isListedFor(caller))
                  .extracting(job -> job.getStatus().getJobId())
                  .isEqualTo(expected);
            });
  }

  @Test
  void oneOwnerWhoFillsTheQuotaGetsNobodyElseRefused() {
    Caller greedy = ann("10.0.0.1", "one");
    insert(job("large", greedy), "", (1 << 20) - MODEL_BYTES);

    assertThatThrownBy(() -> insert(job("more", greedy), "", 1_000))
        .hasMessageContaining("QuotaMB");
    assertThat(insert(job("small", ann("10.0.0.1", "two")), "", 1_000)).isEqualTo("small");
  }

  @Test
  void aJobEndsOnce() {
    end(ended, now + 1);
    assertThat(store.find("id")).contains(ended);
    assertThat(history.find(HistoryFilter.ofUser("ann"), 9)).hasSize(1);
  }

  @Test
  void aLateDeletionSparesAJobThatRunsAgainAndALateRerunSparesItsResult() {
    StoredJob again = JobRecords.rerun(ended, now);
    assertThat(await(store.reopen(again, now))).isTrue();
    assertThat(await(store.delete("id"))).isZero();
    StoredJob second = end(again, now + 1);
    assertThat(await(store.reopen(again, now))).isFalse();
    assertThat(store.find("id")).contains(second);
  }

  @Test
  void theRowSaysWhereItsBytesAreWhateverTheirSize() {
    assertThat(store.open("id").model().size()).isEqualTo(MODEL_BYTES);
  }

  @Test
  void aFileThatAFailedCommitLeftGoesWithoutARestart() throws IOException {
    Path stray = Files.createFile(Files.createDirectory(folder.resolve("files")).resolve("stray"));
    store.expire();
    assertThat(stray).doesNotExist();
  }
}
