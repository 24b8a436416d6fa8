package coptcluster.server.batch;

import coptcluster.batch.BatchAction;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Owner;
import coptcluster.server.store.Conditions;
import coptcluster.server.store.Content;
import coptcluster.server.store.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;

/** What the store holds already for one owner. */
final class OwnerQueries {
  private OwnerQueries() {}

  /** The owner's jobs with this retry key. Another owner's key never leads to them. */
  static List<String> withKey(Sql sql, StoredJob job, String key, String stored)
      throws SQLException, IOException {
    Conditions conditions = sameOwner(job);
    conditions.add("key <> '' AND key IN (?, ?)", key, stored);
    conditions.add("key = iif(proven OR fingerprint <> ?, ?, ?)", Owner.NO_SECRET, key, stored);
    return sql.query(
        "SELECT id FROM job" + conditions.clause(), row -> row.getString(1), conditions.values());
  }

  /** With no secret to tell namesakes apart, a key counts only for the same work and place. */
  static String storedKey(StoredJob job, String key, Content model) {
    if (key.isEmpty() || job.getProven() || !job.getFingerprint().equals(Owner.NO_SECRET)) {
      return key;
    }
    String parameters = HexFormat.of().formatHex(job.getOrder().getParameters().toByteArray());
    BatchAction action = BatchAction.of(job.getOrder().getAction());
    String work = model.checksum() + (action.explains() ? action.label() : "");
    return String.join("\n", job.getAddress(), job.getMachine(), work, parameters, key);
  }

  /** Whether a sweep has jobs that came with no secret from the caller's name and machine. */
  static boolean hasUnlisted(Sql sql, Caller caller, String sweep)
      throws SQLException, IOException {
    return sql.query(
            "SELECT record FROM job WHERE user = ? AND sweep = ? AND NOT proven AND fingerprint = ? LIMIT ?",
            row -> StoredJob.parseFrom(row.getBytes(1)).getMachine(),
            caller.user(),
            sweep,
            Owner.NO_SECRET,
            JobSearch.MAX_PAGE)
        .contains(caller.who().machine());
  }

  /** The jobs with the same personal key or secret, and those that are known by the name alone. */
  private static Conditions sameOwner(StoredJob job) {
    Conditions conditions = new Conditions();
    String user = job.getStatus().getUser();
    if (job.getProven()) {
      conditions.add("proven AND user = ?", user);
    } else if (job.getFingerprint().equals(Owner.NO_SECRET)) {
      conditions.add(
          "NOT proven AND user = ? AND fingerprint IN (?, ?)",
          user,
          Owner.NO_SECRET,
          Owner.BY_NAME);
    } else {
      conditions.add(
          "NOT proven AND (fingerprint = ? OR user = ? AND fingerprint = ?)",
          job.getFingerprint(),
          user,
          Owner.BY_NAME);
    }
    return conditions;
  }

  /** What the models, solutions and logs of a job's owner take. */
  static long bytes(Sql sql, StoredJob job) throws SQLException {
    Conditions own = sameOwner(job);
    return sql.number(
        "WITH own AS (SELECT model, solution, log_size FROM job"
            + own.clause()
            + ") SELECT (SELECT total(log_size) FROM own) + total(size) FROM content WHERE id IN (SELECT model FROM own UNION SELECT solution FROM own)",
        own.values());
  }
}
