package coptcluster.server.batch;

import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.network.Caller;
import coptcluster.server.store.Conditions;
import coptcluster.server.store.Database;
import coptcluster.server.store.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds stored jobs by anything but their ids. Every call blocks. */
final class JobSearches {
  private final Database database;

  JobSearches(Database database) {
    this.database = database;
  }

  /** The caller's latest job with this retry key, of those that it may list. */
  Optional<String> listedWithKey(Caller caller, String key) {
    Conditions conditions = new Conditions();
    conditions.add("key <> '' AND key = ?", key);
    conditions.addListedFor(caller);
    String query =
        "SELECT id FROM job INDEXED BY job_by_key" + conditions.clause() + " ORDER BY number DESC";
    return database
        .read(sql -> sql.query(query, row -> row.getString(1), conditions.values()))
        .stream()
        .findFirst();
  }

  /** Searches the jobs of {@code owner} or, with none, those of everybody. */
  List<StoredJob> search(JobSearch search, Optional<Caller> owner) {
    return search(search, owner, new Conditions());
  }

  /** The same, among the jobs that were submitted before a time. */
  List<StoredJob> searchBefore(long millis, JobSearch search, Optional<Caller> owner) {
    Conditions earlier = new Conditions();
    earlier.add(
        "number < ?", database.exists() ? database.read(sql -> firstNumberFrom(sql, millis)) : 0);
    return search(search, owner, earlier);
  }

  /** The time is inside the record, where no index reaches, but it grows with the number. */
  private static long firstNumberFrom(Sql sql, long millis) throws SQLException, IOException {
    long low = 0;
    long high = sql.number("SELECT max(number) FROM job") + 1;
    while (low < high) {
      long middle = (low + high) >>> 1;
      List<StoredJob> next =
          sql.query(
              JobStore.SELECT + " WHERE number >= ? ORDER BY number LIMIT 1",
              JobStore::job,
              middle);
      if (next.isEmpty() || next.get(0).getStatus().getSubmittedMillis() >= millis) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private List<StoredJob> search(JobSearch search, Optional<Caller> owner, Conditions conditions) {
    owner.ifPresentOrElse(
        conditions::addListedFor, () -> conditions.addUnlessEmpty("user = ?", search.user()));
    conditions.addUnlessEmpty("sweep = ?", search.sweep());
    conditions.addSearch("id || ' ' || name || ' ' || sweep || ' ' || user", search.text());
    conditions.addUnlessEmpty(
        "number < (SELECT number FROM job WHERE id = ?)", search.afterJobId());
    if (!search.states().isEmpty()) {
      int mask =
          search.states().stream()
              .filter(state -> state != Wire.BatchState.UNRECOGNIZED)
              .mapToInt(state -> 1 << state.getNumber())
              .sum();
      conditions.add("(1 << state) & ?", mask);
    }
    return database.exists()
        ? database.read(
            sql ->
                sql.query(
                    JobStore.SELECT + conditions.clause() + " ORDER BY number DESC LIMIT ?",
                    JobStore::job,
                    conditions.values(search.limit())))
        : List.of();
  }

  boolean hasUnlisted(Caller caller, String sweep) {
    return database.exists() && database.read(sql -> OwnerQueries.hasUnlisted(sql, caller, sweep));
  }
}
