package coptcluster.server.history;

import coptcluster.server.network.Caller;
import coptcluster.server.session.ModelName;
import coptcluster.server.store.Conditions;
import coptcluster.server.store.SearchText;
import coptcluster.server.store.Sql;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code history}, with a row for each job.
 *
 * <p>A loop is the solves of one session and model that end alike, each soon after the last. Its
 * last row carries its sums, and the others are marked as folded. Since a loop's rows agree in all
 * that a filter can ask for but time and id, folding hides no failure and no log.
 */
final class HistoryTable {
  /** The longest pause between two solves of a loop. */
  static final Duration MAX_PAUSE = Duration.ofSeconds(60);

  /** A loop's last row so far. */
  private record Last(long number, String loop, long solves, double totalSeconds) {}

  private HistoryTable() {}

  static void insert(Sql sql, HistoryEntry entry, boolean logged) throws SQLException, IOException {
    Work work = entry.work();
    String name = ModelName.shown(work.name());
    Last last = lastOfLoop(sql, entry, name, logged).orElse(null);
    if (last != null) {
      sql.update("UPDATE history SET folded = 1, loop = ? WHERE rowid = ?", last.loop, last.number);
    }
    sql.update(
        """
        INSERT INTO history (job, kind, user, machine, address, proven, fingerprint, node, engine,
          ended, wait_seconds, seconds, peak_megabytes, status, stopped_by, attempts, checked, name,
          action, objective, gap, logged, session, loop, solves, total_seconds, search_text)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        entry.job(),
        entry.kind(),
        entry.who().user(),
        entry.who().machine(),
        entry.who().address(),
        entry.who().proven(),
        entry.fingerprint(),
        entry.node(),
        entry.engine(),
        entry.ended().toEpochMilli(),
        entry.waitSeconds(),
        entry.seconds(),
        ifFinite(entry.peakMegabytes()),
        entry.status(),
        entry.stoppedBy(),
        entry.attempts(),
        entry.checked().label().orElse(""),
        name,
        work.action(),
        ifFinite(work.objective()),
        ifFinite(work.gap()),
        logged,
        entry.session(),
        last == null ? "" : last.loop,
        last == null ? 1 : last.solves + 1,
        entry.seconds() + (last == null ? 0 : last.totalSeconds),
        SearchText.of(name + " " + entry.who().user() + " " + entry.job()));
  }

  private static Optional<Last> lastOfLoop(Sql sql, HistoryEntry entry, String name, boolean logged)
      throws SQLException, IOException {
    if (entry.session().isEmpty()) {
      return Optional.empty();
    }
    long endedMillis = entry.ended().toEpochMilli();
    return sql
        .query(
            """
            SELECT rowid, iif(loop = '', job, loop), solves, total_seconds
            FROM history INDEXED BY history_by_session
            WHERE folded = 0 AND session <> '' AND session = ? AND name = ? AND ended BETWEEN ? AND ?
              AND action = ? AND engine = ? AND status = ? AND stopped_by = ? AND logged = ?
            ORDER BY ended DESC LIMIT 1
            """,
            row -> new Last(row.getLong(1), row.getString(2), row.getLong(3), row.getDouble(4)),
            entry.session(),
            name,
            endedMillis - Math.round(1e3 * entry.seconds()) - MAX_PAUSE.toMillis(),
            endedMillis,
            entry.work().action(),
            entry.engine(),
            entry.status(),
            entry.stoppedBy(),
            logged)
        .stream()
        .findFirst();
  }

  /** Returns how many rows went. */
  static int expire(Sql sql, long beforeMillis, int limit) throws SQLException {
    return sql.update(
        "DELETE FROM history WHERE rowid IN (SELECT rowid FROM history WHERE ended < ? LIMIT ?)",
        beforeMillis,
        limit);
  }

  /** What to list: the rows before a place, of an owner or else of everybody. */
  record Listing(HistoryFilter filter, Optional<Caller> owner, Place before, int limit) {}

  /** Newest first. A log counts only if its job ended from {@code logsSinceMillis} on. */
  static List<PlacedRow> find(Sql sql, Listing listing, long logsSinceMillis)
      throws SQLException, IOException {
    HistoryFilter filter = listing.filter;
    SortedSet<PlacedRow> found = new TreeSet<>(PlacedRow.NEWEST_FIRST);
    for (Scan scan : scans(listing)) {
      Conditions conditions = filter.conditions();
      listing.owner.ifPresent(conditions::addListedFor);
      conditions.addUnlessEmpty(scan.index + " = ?", scan.value);
      conditions.add(
          "ended BETWEEN ? AND ? AND (ended < ? OR rowid < ?)",
          filter.sinceMillis(),
          Math.min(filter.untilMillis() - 1, listing.before.endedMillis()),
          listing.before.endedMillis(),
          listing.before.number());
      found.addAll(
          sql.query(
              "SELECT rowid AS number, *, logged AND EXISTS (SELECT 1 FROM history_log WHERE job = history.job) AS has_log FROM history INDEXED BY history_by_"
                  + scan.index
                  + conditions.clause()
                  + " ORDER BY ended DESC, rowid DESC LIMIT ?",
              row -> read(row, filter.folds(), logsSinceMillis),
              conditions.values(listing.limit)));
    }
    return found.stream().limit(listing.limit).toList();
  }

  /** A walk along an index. With a value, only where the column of the index's name has it. */
  private record Scan(String index, String value) {}

  /**
   * The walks that meet all rows of a listing, each in the order of time so that it stops at the
   * limit. Left to itself, SQLite would find all rows of an owner and sort them.
   */
  private static List<Scan> scans(Listing listing) {
    HistoryFilter filter = listing.filter;
    if (!filter.job().isEmpty()) {
      return List.of(new Scan("job", filter.job()));
    } else if (!filter.loop().isEmpty()) {
      return List.of(new Scan("loop", filter.loop()));
    } else if (!filter.user().isEmpty()) {
      return List.of(new Scan("user", filter.user()));
    } else if (listing.owner.isEmpty()) {
      return List.of(new Scan(filter.folds() ? "end_unfolded" : "end", ""));
    }
    Caller owner = listing.owner.get();
    return Stream.concat(
            Stream.of(new Scan("user", owner.user())),
            owner.provenFingerprint().map(secret -> new Scan("fingerprint", secret)).stream())
        .toList();
  }

  private static PlacedRow read(ResultSet row, boolean folds, long logsSinceMillis)
      throws SQLException {
    long ended = row.getLong("ended");
    long solves = folds ? row.getLong("solves") : 1;
    return new PlacedRow(
        new Place(ended, row.getLong("number")),
        new HistoryRow(
            row.getString("job"),
            row.getString("kind"),
            row.getString("user"),
            row.getString("machine"),
            row.getString("address"),
            text(row, "node"),
            text(row, "engine"),
            Instant.ofEpochMilli(ended).toString(),
            row.getDouble("wait_seconds"),
            row.getDouble("seconds"),
            figure(row, "peak_megabytes"),
            row.getString("status"),
            text(row, "stopped_by"),
            row.getInt("attempts"),
            text(row, "checked"),
            text(row, "name"),
            row.getString("action"),
            figure(row, "objective"),
            figure(row, "gap"),
            row.getBoolean("has_log") && ended >= logsSinceMillis,
            solves > 1 ? row.getString("loop") : null,
            solves,
            row.getDouble(solves > 1 ? "total_seconds" : "seconds")));
  }

  private static @Nullable String text(ResultSet row, String column) throws SQLException {
    String text = row.getString(column);
    return text.isEmpty() ? null : text;
  }

  static @Nullable Double figure(ResultSet row, String column) throws SQLException {
    double value = row.getDouble(column);
    return row.wasNull() ? null : value;
  }

  private static @Nullable Double ifFinite(double value) {
    return Double.isFinite(value) ? value : null;
  }
}
