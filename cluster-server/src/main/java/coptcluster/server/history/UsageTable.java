package coptcluster.server.history;

import coptcluster.server.metering.TokenTime;
import coptcluster.server.network.Caller;
import coptcluster.server.store.Conditions;
import coptcluster.server.store.Sql;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The table {@code history_sum}, with each owner's sums for each quarter of an hour, so that usage
 * need not read every job. A trigger adds each job to it.
 */
final class UsageTable {
  /** What to sum: the jobs of a user, of an owner and with a status. Empty takes all. */
  record Whose(String user, Optional<Caller> owner, String status) {
    private Conditions within(String column, long sinceMillis, long untilMillis) {
      Conditions conditions = new Conditions();
      conditions.add(column + " >= ? AND " + column + " < ?", sinceMillis, untilMillis);
      conditions.addUnlessEmpty("user = ?", user);
      conditions.addUnlessEmpty("status = ?", status);
      owner.ifPresent(conditions::addListedFor);
      return conditions;
    }
  }

  private UsageTable() {}

  static void add(Sql sql, TokenTime time) throws SQLException {
    sql.update(
        """
        INSERT INTO history_sum (start, user, proven, fingerprint, status, token_millis)
        VALUES (?, ?, ?, ?, '', ?)
        ON CONFLICT DO UPDATE SET token_millis = token_millis + excluded.token_millis
        """,
        time.startMillis(),
        time.owner().user(),
        time.owner().hasPersonalKey(),
        time.owner().fingerprint(),
        time.tokenMillis());
  }

  static void expire(Sql sql, long beforeMillis) throws SQLException {
    sql.update("DELETE FROM history_sum WHERE start < ?", TokenTime.quarterOf(beforeMillis));
  }

  /**
   * Jobs count exactly. Token time counts for each quarter that the range touches, and belongs to
   * no status.
   */
  static List<Usage> sum(Sql sql, Whose whose, long sinceMillis, long untilMillis)
      throws SQLException, IOException {
    if (sinceMillis >= untilMillis) {
      return List.of();
    }
    long firstWhole =
        Math.min(TokenTime.quarterOf(sinceMillis + TokenTime.QUARTER_MILLIS - 1), untilMillis);
    long endOfWhole = Math.max(TokenTime.quarterOf(untilMillis), firstWhole);
    List<Usage> parts = new ArrayList<>(jobs(sql, whose, sinceMillis, firstWhole));
    parts.addAll(jobs(sql, whose, endOfWhole, untilMillis));
    Conditions quarters = whose.within("start", TokenTime.quarterOf(sinceMillis), untilMillis);
    quarters.add("(status = '' OR start >= ? AND start < ?)", firstWhole, endOfWhole);
    parts.addAll(
        sql.query(
            "SELECT user, sum(jobs), sum(jobs * (status = 'FAILED')), sum(wait_seconds), sum(seconds), max(peak_megabytes) AS peak, sum(token_millis) FROM history_sum"
                + quarters.clause()
                + " GROUP BY user",
            UsageTable::read,
            quarters.values()));
    return Usage.byUser(parts.stream());
  }

  private static List<Usage> jobs(Sql sql, Whose whose, long sinceMillis, long untilMillis)
      throws SQLException, IOException {
    Conditions jobs = whose.within("ended", sinceMillis, untilMillis);
    return sql.query(
        "SELECT user, count(*), sum(status = 'FAILED'), sum(wait_seconds), sum(seconds), max(peak_megabytes) AS peak, 0 FROM history INDEXED BY history_by_end"
            + jobs.clause()
            + " GROUP BY user",
        UsageTable::read,
        jobs.values());
  }

  private static Usage read(ResultSet row) throws SQLException {
    return new Usage(
        row.getString(1),
        row.getLong(2),
        row.getLong(3),
        row.getDouble(4),
        row.getDouble(5),
        HistoryTable.figure(row, "peak"),
        row.getLong(7) / 1e3);
  }
}
