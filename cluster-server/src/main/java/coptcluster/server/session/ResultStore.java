package coptcluster.server.session;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.config.DataFolder;
import coptcluster.server.network.Caller;
import coptcluster.server.network.SecretClaim;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import coptcluster.server.store.Content;
import coptcluster.server.store.Contents;
import coptcluster.server.store.Database;
import coptcluster.server.store.Sql;
import coptcluster.server.store.StoreSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The results that wait for their clients, as rows of the database. Every call blocks. */
public final class ResultStore {
  private static final Logger LOG = LoggerFactory.getLogger(ResultStore.class);

  /**
   * Waiting results take at most this part of {@code [Batch] QuotaMB}, so that batch jobs have
   * room.
   */
  private static final int QUOTA_DIVISOR = 4;

  /** A result as it was read back, and when it began to wait. */
  record Stored(WaitingResult result, Instant since) {}

  private final Database database;
  private final Contents contents;
  private final Spool spool;
  private final long maxBytes;

  public ResultStore(Database database, StoreSettings settings, Spool spool) {
    this.database = database;
    this.contents = new Contents(database);
    this.spool = spool;
    this.maxBytes = settings.quotaBytes() / QUOTA_DIVISOR;
  }

  /** Stores a result in the place of its session's last, or throws a {@link Refusal}. */
  void put(WaitingResult result, Instant since) {
    List<JobEvents.Entry> events = result.job().events().snapshot();
    if (events.isEmpty()) {
      return; // Its client has taken it meanwhile.
    }
    List<Payload> held = new ArrayList<>();
    try {
      Map<Long, Content> bySequence = new HashMap<>();
      for (JobEvents.Entry entry : events) {
        if (entry.data() != null) {
          // A large bundle is in memory only if the disk was full, and must not go into a row.
          Payload bundle = spool.keep(entry.data());
          held.add(bundle);
          bySequence.put(entry.event().getSequence(), Content.of(bundle));
        }
      }
      long size = events.stream().mapToLong(JobEvents.Entry::size).sum();
      Database.await(
          database.write(
              sql -> {
                requireRoom(sql, result.session().id(), size);
                delete(sql, result.session().id());
                insertResult(sql, result, since, size);
                insertEvents(sql, result.session().id(), events, bySequence);
                return true;
              }));
    } catch (IOException e) {
      throw DataFolder.writeFailure(e);
    } finally {
      held.forEach(Payload::close);
      events.forEach(JobEvents.Entry::release);
    }
  }

  private void requireRoom(Sql sql, String sessionId, long size) throws SQLException {
    if (sql.number("SELECT sum(size) FROM waiting_result WHERE session <> ?", sessionId) + size
        > maxBytes) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "waiting results may take %d MB of the store; raise [Batch] QuotaMB"
              .formatted(maxBytes >> 20));
    }
  }

  private static void insertResult(Sql sql, WaitingResult result, Instant since, long size)
      throws SQLException {
    Caller caller = result.session().caller();
    sql.update(
        "INSERT INTO waiting_result VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        result.session().id(),
        since.toEpochMilli(),
        size,
        result.session().secret().verifier().toByteArray(),
        caller.user(),
        caller.machine(),
        caller.address().getAddress(),
        caller.proven(),
        caller.secret().fingerprint(),
        result.session().lease().engine().toString(),
        result.end().reason().text(),
        result.end().revoked(),
        result.job().id(),
        result.job().retryKey());
  }

  private void insertEvents(
      Sql sql, String sessionId, List<JobEvents.Entry> events, Map<Long, Content> bundles)
      throws SQLException, IOException {
    for (JobEvents.Entry entry : events) {
      Content bundle = bundles.get(entry.event().getSequence());
      if (bundle != null) {
        contents.add(sql, bundle);
      }
      sql.update(
          "INSERT INTO waiting_event VALUES (?, ?, ?, ?)",
          sessionId,
          entry.event().getSequence(),
          entry.event().toByteArray(),
          bundle == null ? null : bundle.id());
    }
  }

  void delete(Collection<String> sessionIds) {
    Database.await(database.write(sql -> deleteAll(sql, sessionIds)));
  }

  private boolean deleteAll(Sql sql, Collection<String> sessionIds)
      throws SQLException, IOException {
    for (String sessionId : sessionIds) {
      delete(sql, sessionId);
    }
    return true;
  }

  private void delete(Sql sql, String sessionId) throws SQLException, IOException {
    for (String content :
        sql.query(
            "SELECT content FROM waiting_event WHERE session = ? AND content IS NOT NULL",
            row -> row.getString(1),
            sessionId)) {
      contents.delete(sql, content);
    }
    sql.update("DELETE FROM waiting_event WHERE session = ?", sessionId);
    sql.update("DELETE FROM waiting_result WHERE session = ?", sessionId);
  }

  /** All that is stored, oldest first. A result that cannot be read stays, until its time is up. */
  List<Stored> load(Instant keptSince) {
    if (!database.exists()) {
      return List.of();
    }
    List<Stored> all = new ArrayList<>();
    for (Stored stored :
        database.read(
            sql -> sql.query("SELECT * FROM waiting_result ORDER BY since", this::readResult))) {
      WaitingResult result = stored.result();
      try {
        database
            .read(sql -> readEvents(sql, result.session().id()))
            .forEach(result.job().events()::restore);
        all.add(stored);
      } catch (Refusal refusal) {
        LOG.error(
            "the result of job {} cannot be read back: {}",
            result.job().id(),
            refusal.getMessage().replace("\n", "; "));
        if (stored.since().isBefore(keptSince)) {
          var unused = database.write(sql -> deleteAll(sql, List.of(result.session().id())));
        }
      }
    }
    return all;
  }

  private Stored readResult(ResultSet row) throws SQLException, IOException {
    Caller caller =
        new Caller(
            Wire.Role.ROLE_CLIENT,
            InetAddress.getByAddress(row.getBytes("address")),
            row.getString("user"),
            row.getString("machine"),
            row.getBoolean("proven"),
            false,
            new SecretClaim(row.getString("fingerprint"), false));
    Request request =
        SessionRequests.fromWire(
            row.getString("session"), caller.who(), Wire.OpenSession.getDefaultInstance());
    Lease lease = new Lease(request, EngineVersion.parse(row.getString("engine")), false);
    Job job =
        new Job(
            row.getString("job"), row.getLong("retry_key"), lease, caller, Duration.ZERO, spool);
    job.markEnded();
    SessionSecret secret = new SessionSecret(ByteString.copyFrom(row.getBytes("verifier")));
    SessionEnd end =
        new SessionEnd(StopReason.by(row.getString("ended_by")), row.getBoolean("revoked"));
    return new Stored(
        new WaitingResult(new SessionIdentity(lease, caller, secret), end, job),
        Instant.ofEpochMilli(row.getLong("since")));
  }

  private List<JobEvents.Entry> readEvents(Sql sql, String sessionId)
      throws SQLException, IOException {
    return sql.query(
        "SELECT event, content FROM waiting_event WHERE session = ? ORDER BY sequence",
        row ->
            new JobEvents.Entry(
                Wire.JobEvent.parseFrom(row.getBytes(1)),
                contents.find(sql, row.getString(2)).map(this::inSpool).orElse(null)),
        sessionId);
  }

  /** Gives a file a second name, so that a reader can finish with it after its row has gone. */
  private Payload inSpool(Payload stored) {
    try {
      return stored.file().isEmpty()
          ? stored
          : spool.adopt(Files.createLink(spool.newPath(), stored.file().get()), stored.size());
    } catch (IOException e) {
      return stored; // A full disk must not cost a result.
    }
  }
}
