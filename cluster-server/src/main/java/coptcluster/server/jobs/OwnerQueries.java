package coptcluster.server.jobs;

import coptcluster.server.jobs.StoreWire.StoredJob;
import coptcluster.server.network.Owner;
import coptcluster.server.store.Conditions;
import coptcluster.server.store.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** What the store holds already for the owner of a new job. */
final class OwnerQueries {
  private OwnerQueries() {}

  /** The owner's jobs with this retry key. Another owner's key never leads to them. */
  static List<String> withKey(Sql sql, StoredJob job, String key) throws SQLException, IOException {
    Conditions conditions = sameOwner(job);
    conditions.add("key <> '' AND key IN (?, ?)", key, storedKey(job, key));
    conditions.add(
        "key = iif(proven OR fingerprint <> ?, ?, ?)", Owner.NO_SECRET, key, storedKey(job, key));
    return sql.query(
        "SELECT id FROM job" + conditions.clause(), row -> row.getString(1), conditions.values());
  }

  /** With no secret to tell namesakes apart, a key counts only from the same place. */
  static String storedKey(StoredJob job, String key) {
    return key.isEmpty() || job.getProven() || !job.getFingerprint().equals(Owner.NO_SECRET)
        ? key
        : String.join("\n", job.getAddress(), job.getMachine(), key);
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
