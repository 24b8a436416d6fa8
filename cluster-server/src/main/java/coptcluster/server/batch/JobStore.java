package coptcluster.server.batch;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.history.History;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.store.Content;
import coptcluster.server.store.Contents;
import coptcluster.server.store.Database;
import coptcluster.server.store.Sql;
import coptcluster.server.store.StoreSettings;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Batch jobs on disk. Reads block; a write returns at once, and completes when it is durable. */
final class JobStore {
  static final String SELECT = "SELECT record, summary, solution, model FROM job";
  private static final int EXPIRY_STEP = 500;
  private static final long MAX_FRESH_BYTES =
      Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** Each owner may store one such share of the quota, however much the others have taken. */
  private static final int SURE_SHARES = 20;

  /**
   * A job with its model and, if there is one, the solution or explanation that its summary
   * describes.
   */
  record Kept(StoredJob job, String modelId, Payload model, Optional<Payload> solution) {
    /** The model, for another job to share. */
    Content sharedModel() {
      return Content.stored(modelId, model);
    }
  }

  private record Unfinished(long number, @Nullable String solution) {}

  private final Database database;
  private final Contents contents;
  private final FreshModels fresh = new FreshModels(MAX_FRESH_BYTES);
  private final EndedParts endedParts = new EndedParts();
  private final History history;
  private final StoreSettings settings;

  JobStore(Database database, History history, StoreSettings settings) {
    this.database = database;
    this.contents = new Contents(database);
    this.history = history;
    this.settings = settings;
  }

  boolean exists() {
    return database.exists();
  }

  JobSearches searches() {
    return new JobSearches(database);
  }

  JobLog log(String jobId) {
    return new JobLog(database.folder().resolve("logs"), jobId);
  }

  /** The next part of a job's log, in UTF-8; empty if there is no more for now. */
  ByteString readLog(StoredJob job, long offset) {
    String id = job.getStatus().getJobId();
    if (offset < 0 || offset >= job.getShortLogBytes()) {
      return log(id).read(offset - job.getShortLogBytes());
    }
    List<ByteString> found =
        database.read(
            sql ->
                sql.query(
                    "SELECT substr(text, ?) FROM short_log, job WHERE job = number AND id = ?",
                    row -> ByteString.copyFrom(row.getBytes(1)),
                    offset + 1,
                    id));
    return ByteString.copyFrom(found);
  }

  /** Gives the id of the job that has this key now: the new one, or else an earlier one. */
  CompletableFuture<String> insert(StoredJob job, String key, Content model) {
    Wire.BatchJob status = job.getStatus();
    String storedKey = OwnerQueries.storedKey(job, key, model);
    return writeWith(
        model,
        Database.Pace.AT_ONCE,
        sql -> {
          List<String> earlier =
              key.isEmpty() ? List.of() : OwnerQueries.withKey(sql, job, key, storedKey);
          if (!earlier.isEmpty()) {
            return earlier.get(0);
          }
          boolean shared = contents.has(sql, model.id());
          if (model.wasStored() && !shared) {
            throw deleted(job.getOrigin());
          }
          // A part takes no room to speak of, and its job has been accepted.
          if (!status.getPart()) {
            requireRoom(sql, job, shared ? 0 : model.bytes().size());
          }
          if (!shared) {
            contents.addNew(sql, model);
          }
          sql.update(
              "INSERT INTO job (id, user, proven, fingerprint, key, sweep, name, state, ended, model, record) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?)",
              status.getJobId(),
              status.getUser(),
              job.getProven(),
              job.getFingerprint(),
              storedKey,
              status.getSweep(),
              status.getName(),
              status.getStateValue(),
              model.id(),
              job.toByteArray());
          sql.afterCommit(() -> fresh.offer(status.getJobId(), model.bytes()));
          return status.getJobId();
        });
  }

  /** The model is in the spool by now, so it takes no more of the disk than it has. */
  private void requireRoom(Sql sql, StoredJob job, long modelBytes) throws SQLException {
    String advice = "; free some with 'copt_cmd delete', or ask the administrator about [Batch] ";
    if (sql.number("SELECT bytes FROM usage") + modelBytes > settings.quotaBytes()
        && OwnerQueries.bytes(sql, job) + modelBytes > settings.quotaBytes() / SURE_SHARES) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "the server's "
              + (settings.quotaBytes() >> 20)
              + " MB for batch jobs have no room for this one"
              + advice
              + "QuotaMB");
    } else if (database.folder().toFile().getUsableSpace() < settings.minFreeBytes()) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "the server's disk is too full for new batch jobs" + advice + "MinFreeMB");
    }
  }

  /** Saves all of a job but its summary. */
  CompletableFuture<Integer> save(StoredJob job, Database.Pace pace) {
    return database.write(pace, sql -> update(sql, job));
  }

  /**
   * Saves a job that is to run again, with its summary. False if it has been deleted or run again
   * since it ended at that time.
   */
  CompletableFuture<Boolean> reopen(StoredJob job, long endedMillis) {
    Wire.BatchJob status = job.getStatus();
    return database.write(
        sql ->
            sql.update(
                        "UPDATE job SET summary = ? WHERE id = ? AND ended = ?",
                        status.hasSummary() ? status.getSummary().toByteArray() : null,
                        status.getJobId(),
                        endedMillis)
                    > 0
                && update(sql, job) > 0);
  }

  private static int update(Sql sql, StoredJob job) throws SQLException {
    Wire.BatchJob status = job.getStatus();
    return sql.update(
        "UPDATE job SET state = ?, ended = ?, record = ? WHERE id = ?",
        status.getStateValue(),
        status.getEndedMillis(),
        record(job),
        status.getJobId());
  }

  /** The summary has a column of its own, which changes together with the solution. */
  private static byte[] record(StoredJob job) {
    return job.getStatus().hasSummary()
        ? job.toBuilder()
            .setStatus(job.getStatus().toBuilder().clearSummary())
            .build()
            .toByteArray()
        : job.toByteArray();
  }

  CompletableFuture<Integer> saveSolution(String jobId, Wire.JobSummary summary, Content solution) {
    return writeWith(
        solution, Database.Pace.AT_ONCE, sql -> setSummary(sql, jobId, summary, solution));
  }

  /** Counts one token towards the usage of a job's owner, until the hold is closed. */
  TokenMeter.Hold meterToken(StoredJob job) {
    return history.meter().hold(JobRecords.ownership(job), Requirements.ANY);
  }

  /**
   * Ends a job, or deletes a part, and enters it in the history, in one step. Repeating it changes
   * nothing, as a commit that was reported to have failed may have held.
   */
  CompletableFuture<Integer> end(Ending ending, Database.Pace pace) {
    StoredJob job = ending.job();
    String id = job.getStatus().getJobId();
    HistoryEntry entry = JobRecords.historyEntry(job);
    return writeWith(
        ending.solution(),
        pace,
        sql -> {
          List<Unfinished> found =
              sql.query(
                  "SELECT number, solution FROM job WHERE id = ? AND ended = 0",
                  row -> new Unfinished(row.getLong(1), row.getString(2)),
                  id);
          if (found.isEmpty()) {
            return 0;
          }
          sql.afterCommit(() -> fresh.drop(id));
          boolean part = job.getStatus().getPart();
          if (part) {
            endedParts.add(job);
          }
          if (!part || job.getStatus().getAttempts() > 0) {
            history.insert(sql, List.of(entry));
          }
          return part ? deleteWhere(sql, "id = ?", id) : end(sql, found.get(0), ending);
        });
  }

  private int end(Sql sql, Unfinished row, Ending ending) throws SQLException, IOException {
    Wire.BatchJob status = ending.job().getStatus();
    String solution = row.solution;
    if (ending.solution() != null) {
      if (solution != null) {
        contents.delete(sql, solution);
      }
      contents.addNew(sql, ending.solution());
      solution = ending.solution().id();
    }
    if (!ending.shortLog().isEmpty()) {
      sql.update(
          "INSERT INTO short_log VALUES (?, ?)", row.number, ending.shortLog().toByteArray());
    }
    return sql.update(
        "UPDATE job SET state = ?, ended = ?, record = ?, summary = ifnull(?, summary), solution = ?, log_size = ? WHERE number = ?",
        status.getStateValue(),
        status.getEndedMillis(),
        record(ending.job()),
        status.hasSummary() ? status.getSummary().toByteArray() : null,
        solution,
        ending.job().getShortLogBytes() + log(status.getJobId()).size(),
        row.number);
  }

  private int setSummary(Sql sql, String jobId, Wire.JobSummary summary, Content solution)
      throws SQLException, IOException {
    for (String old :
        sql.query(
            "SELECT solution FROM job WHERE id = ? AND solution NOT NULL",
            row -> row.getString(1),
            jobId)) {
      contents.delete(sql, old);
    }
    int rows =
        sql.update(
            "UPDATE job SET solution = ?, summary = ? WHERE id = ?",
            solution.id(),
            summary.toByteArray(),
            jobId);
    if (rows > 0) {
      contents.add(sql, solution);
    }
    return rows;
  }

  private <T> CompletableFuture<T> writeWith(
      @Nullable Content content, Database.Pace pace, Database.Work<T> work) {
    Payload held = content == null ? Bundle.EMPTY : content.bytes().retain();
    return database.write(pace, work).whenComplete((unused, failure) -> held.close());
  }

  Optional<StoredJob> find(String jobId) {
    return exists()
        ? database.read(sql -> sql.query(SELECT + " WHERE id = ?", JobStore::job, jobId)).stream()
            .findFirst()
            .or(() -> endedParts.find(jobId))
        : Optional.empty();
  }

  /** The model of a job that has not ended. */
  Payload model(String jobId) {
    return fresh.take(jobId).orElseGet(() -> open(jobId).model());
  }

  private static Refusal deleted(String jobId) {
    return new Refusal(ErrorCode.NOT_FOUND, "job " + jobId + " has been deleted");
  }

  /** One statement spans the reads, so they see the store at one moment. */
  Kept open(String jobId) {
    List<Kept> found =
        database.read(
            sql ->
                sql.query(
                    SELECT + " WHERE id = ?",
                    row ->
                        new Kept(
                            job(row),
                            row.getString("model"),
                            contents.find(sql, row.getString("model")).orElseThrow(),
                            contents.find(sql, row.getString("solution"))),
                    jobId));
    return found.stream().findFirst().orElseThrow(() -> deleted(jobId));
  }

  /** Frees the retry key of a job for a new one, unless it has been queued again meanwhile. */
  CompletableFuture<Integer> releaseKey(String jobId) {
    return database.write(
        sql -> sql.update("UPDATE job SET key = '' WHERE id = ? AND ended > 0", jobId));
  }

  /** The jobs that had not ended when the daemon last stopped, oldest first. */
  List<StoredJob> recover() {
    return database.read(
        sql -> sql.query(SELECT + " WHERE ended = 0 ORDER BY number", JobStore::job));
  }

  /** Reads a row of {@link #SELECT}. */
  static StoredJob job(ResultSet row) throws SQLException, IOException {
    StoredJob job = StoredJob.parseFrom(row.getBytes("record"));
    byte[] summary = row.getBytes("summary");
    return summary == null
        ? job
        : job.toBuilder()
            .setStatus(job.getStatus().toBuilder().setSummary(Wire.JobSummary.parseFrom(summary)))
            .build();
  }

  /** Deletes a job, unless it has been queued again meanwhile. */
  CompletableFuture<Integer> delete(String jobId) {
    return database.write(sql -> deleteWhere(sql, "id = ? AND ended > 0", jobId));
  }

  /** Deletes a job that was never accepted. */
  CompletableFuture<Integer> discard(String jobId) {
    return database.write(sql -> deleteWhere(sql, "id = ?", jobId));
  }

  /** Deletes the jobs that have been kept for long enough, in steps that let other writes pass. */
  void expire() {
    long before = Instant.now().minus(settings.keepJobs()).toEpochMilli();
    while (exists()
        && Database.await(
                database.write(
                    sql -> deleteWhere(sql, "ended BETWEEN 1 AND ? LIMIT " + EXPIRY_STEP, before)))
            == EXPIRY_STEP) {
      // There may be more.
    }
    if (exists()) {
      Database.await(database.write(contents::deleteStrays));
    }
  }

  private int deleteWhere(Sql sql, String condition, Object value)
      throws SQLException, IOException {
    List<List<String>> rows =
        sql.query(
            "SELECT id, model, ifnull(solution, '') FROM job WHERE " + condition,
            row -> List.of(row.getString(1), row.getString(2), row.getString(3)),
            value);
    for (List<String> row : rows) {
      sql.update("DELETE FROM job WHERE id = ?", row.get(0));
      if (sql.number("SELECT 1 FROM job WHERE model = ? LIMIT 1", row.get(1)) == 0) {
        contents.delete(sql, row.get(1));
      }
      contents.delete(sql, row.get(2));
      sql.afterCommit(log(row.get(0))::delete);
      sql.afterCommit(() -> fresh.drop(row.get(0)));
    }
    return rows.size();
  }
}
