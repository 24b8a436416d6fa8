package coptcluster.server.history;

import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.model.Checked;
import coptcluster.model.Refusal;
import coptcluster.server.scheduling.Who;
import coptcluster.server.store.Conditions;
import coptcluster.server.store.Database;
import coptcluster.server.store.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** This node's history: the interactive jobs that ran here, and the batch jobs whose home it is. */
public final class History implements AutoCloseable {
  /** While the disk is full, entries beyond this many are dropped. */
  private static final int MAX_UNWRITTEN = 100_000;

  private static final int MAX_STOPPED_BY_CHARS = 300;

  /** Each write deletes at most this many more old entries than it adds, so that none is slow. */
  private static final int EXPIRY_STEP = 1_000;

  /** One user's jobs, summed. */
  public record Usage(
      String user,
      long jobs,
      long failed,
      double waitSeconds,
      double seconds,
      double peakMegabytes) {}

  private final Database database;
  private final Duration keep;
  private final Executor soon;
  private final BlockingQueue<HistoryEntry> unwritten = new LinkedBlockingQueue<>(MAX_UNWRITTEN);
  private final AtomicBoolean scheduled = new AtomicBoolean();

  private volatile Consumer<HistoryEntry> listener = entry -> {};

  public History(Database database, Duration keep, Executor blocking) {
    this.database = database;
    this.keep = keep;
    this.soon = CompletableFuture.delayedExecutor(1, SECONDS, blocking);
  }

  /**
   * Notes an entry, to be written within a second or so. It never blocks, so a solve may call it.
   */
  public void add(HistoryEntry entry) {
    if (unwritten.offer(entry) && !scheduled.getAndSet(true)) {
      soon.execute(
          () -> {
            scheduled.set(false);
            flush();
          });
    }
  }

  /** Tells a listener, which must not block, of each entry once it is on disk. */
  public void onEntry(Consumer<HistoryEntry> written) {
    listener = listener.andThen(written);
  }

  private synchronized void flush() {
    List<HistoryEntry> entries = new ArrayList<>();
    if (unwritten.drainTo(entries) > 0) {
      try {
        Database.await(database.write(sql -> insert(sql, entries)));
      } catch (Refusal refusal) {
        entries.forEach(this::add);
      }
    }
  }

  /** Writes entries as part of the caller's transaction, and returns how many old ones went. */
  public int insert(Sql sql, List<HistoryEntry> entries) throws SQLException {
    for (HistoryEntry entry : entries) {
      sql.afterCommit(() -> listener.accept(entry));
      String stoppedBy = entry.stoppedBy().lines().findFirst().orElse("");
      sql.update(
          "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          entry.job(),
          entry.kind(),
          entry.who().user(),
          entry.who().machine(),
          entry.who().address(),
          entry.node(),
          entry.engine(),
          entry.ended().toEpochMilli(),
          entry.waitSeconds(),
          entry.seconds(),
          Double.isNaN(entry.peakMegabytes()) ? null : entry.peakMegabytes(),
          entry.status(),
          stoppedBy.substring(0, Math.min(stoppedBy.length(), MAX_STOPPED_BY_CHARS)),
          entry.attempts(),
          entry.who().proven(),
          entry.fingerprint(),
          entry.checked().label().orElse(""));
    }
    return sql.update(
        "DELETE FROM history WHERE rowid IN (SELECT rowid FROM history WHERE ended < ? LIMIT ?)",
        Instant.now().minus(keep).toEpochMilli(),
        entries.size() + EXPIRY_STEP);
  }

  /** The latest entries, newest first. It blocks. */
  public List<HistoryEntry> find(HistoryFilter filter, int limit) {
    Conditions conditions = filter.conditions();
    return query(
        "SELECT * FROM history" + conditions.clause() + " ORDER BY ended DESC, rowid DESC LIMIT ?",
        History::entry,
        conditions.values(limit));
  }

  /** The sums by user, the one with the most solving time first. It blocks. */
  public List<Usage> usage(HistoryFilter filter) {
    Conditions conditions = filter.conditions();
    return query(
        "SELECT user, count(*), sum(status = 'FAILED'), sum(wait_seconds), sum(seconds), max(peak_megabytes) AS peak_megabytes FROM history"
            + conditions.clause()
            + " GROUP BY user ORDER BY 5 DESC",
        row ->
            new Usage(
                row.getString(1),
                row.getLong(2),
                row.getLong(3),
                row.getDouble(4),
                row.getDouble(5),
                peak(row)),
        conditions.values());
  }

  private <T> List<T> query(String statement, Sql.RowReader<T> reader, Object[] values) {
    flush();
    return database.exists()
        ? database.read(sql -> sql.query(statement, reader, values))
        : List.of();
  }

  private static HistoryEntry entry(ResultSet row) throws SQLException {
    return new HistoryEntry(
        row.getString("job"),
        row.getString("kind"),
        new Who(
            row.getString("address"),
            row.getString("user"),
            row.getString("machine"),
            row.getBoolean("proven")),
        row.getString("fingerprint"),
        row.getString("node"),
        row.getString("engine"),
        Instant.ofEpochMilli(row.getLong("ended")),
        row.getDouble("wait_seconds"),
        row.getDouble("seconds"),
        peak(row),
        row.getString("status"),
        row.getString("stopped_by"),
        row.getInt("attempts"),
        Checked.of(row.getString("checked")),
        new Work("", Work.SOLVE, Double.NaN, Double.NaN));
  }

  private static double peak(ResultSet row) throws SQLException {
    double megabytes = row.getDouble("peak_megabytes");
    return row.wasNull() ? Double.NaN : megabytes;
  }

  @Override
  public void close() {
    flush();
  }
}
