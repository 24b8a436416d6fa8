package coptcluster.server.history;

import coptcluster.server.network.Caller;
import coptcluster.server.store.Conditions;
import coptcluster.server.store.Sql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Optional;

/** The table {@code history_log}, with the kept logs of interactive jobs. */
final class LogTable {
  private LogTable() {}

  /** The oldest logs make way, until all take no more than {@code maxBytes}. */
  static void insert(Sql sql, EndedJob job, long maxBytes) throws SQLException {
    byte[] text = job.log().getBytes(StandardCharsets.UTF_8);
    sql.update(
        "INSERT OR IGNORE INTO history_log VALUES (?, ?, ?, ?)",
        job.entry().job(),
        job.entry().ended().toEpochMilli(),
        text.length,
        text);
    boolean deleted = true;
    while (deleted && sql.number("SELECT bytes FROM history_log_total") > maxBytes) {
      deleted = expire(sql, Long.MAX_VALUE, 1) > 0;
    }
  }

  /** Returns how many logs went. */
  static int expire(Sql sql, long beforeMillis, int limit) throws SQLException {
    return sql.update(
        "DELETE FROM history_log WHERE rowid IN (SELECT rowid FROM history_log WHERE ended < ? ORDER BY ended LIMIT ?)",
        beforeMillis,
        limit);
  }

  /** With an owner, only the log of a job that the history lists for that owner. */
  static Optional<String> find(Sql sql, String job, Optional<Caller> owner, long sinceMillis)
      throws SQLException, IOException {
    Conditions conditions = new Conditions();
    conditions.add("job = ? AND history_log.ended >= ?", job, sinceMillis);
    owner.ifPresent(conditions::addListedFor);
    return sql
        .query(
            "SELECT text FROM history_log JOIN history INDEXED BY history_by_job USING (job)"
                + conditions.clause(),
            row -> new String(row.getBytes(1), StandardCharsets.UTF_8),
            conditions.values())
        .stream()
        .findFirst();
  }
}
