package coptcluster.server.history;

import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.model.Refusal;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.metering.TokenTime;
import coptcluster.server.network.Caller;
import coptcluster.server.store.Database;
import coptcluster.server.store.Sql;
import coptcluster.server.store.StoreSettings;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * This node's history and usage: of the sessions that were here, and of the batch jobs whose home
 * it is. Whatever reads them blocks.
 */
public final class History implements AutoCloseable {
  /** How often to call {@link #flush}, and so how much token time a crash may lose. */
  public static final Duration FLUSH_PAUSE = Duration.ofSeconds(30);

  /** Each commit deletes at most this many more old entries than it adds, so that none is slow. */
  private static final int EXPIRY_STEP = 1_000;

  private static final int LOG_EXPIRY_STEP = 100;

  /** How long entries are kept, and how long and how much of the logs. */
  public record Retention(Duration entries, Duration logs, long logBytes) {
    private static final long MAX_LOG_BYTES = 512L << 20;

    public static Retention of(StoreSettings settings) {
      return new Retention(settings.keepHistory(), settings.keepJobs(), MAX_LOG_BYTES);
    }
  }

  private final Database database;
  private final Retention keep;
  private final Executor soon;
  private final EndedJobs unwritten = new EndedJobs();
  private final TokenMeter meter = new TokenMeter(System::currentTimeMillis);
  private final AtomicBoolean scheduled = new AtomicBoolean();

  private volatile Consumer<HistoryEntry> listener = entry -> {};

  public History(Database database, Retention keep, Executor blocking) {
    this.database = database;
    this.keep = keep;
    this.soon = CompletableFuture.delayedExecutor(1, SECONDS, blocking);
  }

  /** What this measures becomes part of the usage. */
  public TokenMeter meter() {
    return meter;
  }

  /** Notes a job, to be written within a second or so. It never blocks, so a solve may call it. */
  public void add(EndedJob job) {
    unwritten.add(job);
    if (!scheduled.getAndSet(true)) {
      soon.execute(
          () -> {
            scheduled.set(false);
            write(List.of());
          });
    }
  }

  /** Tells a listener, which must not block, of each entry once it is on disk. */
  public void onEntry(Consumer<HistoryEntry> written) {
    listener = listener.andThen(written);
  }

  /** Writes what waits, if anything does. What the store refuses waits on. */
  public void flush() {
    write(meter.take());
  }

  private synchronized void write(List<TokenTime> times) {
    List<EndedJob> jobs = unwritten.take(Integer.MAX_VALUE, Integer.MAX_VALUE);
    if (jobs.isEmpty() && times.isEmpty()) {
      return;
    }
    try {
      Database.await(database.write(sql -> insert(sql, jobs, times)));
    } catch (Refusal refusal) {
      jobs.forEach(this::add);
      times.forEach(meter::add);
    }
  }

  /** Writes entries as part of the caller's transaction, and returns how many old ones went. */
  public int insert(Sql sql, List<HistoryEntry> entries) throws SQLException, IOException {
    return insert(sql, entries.stream().map(entry -> new EndedJob(entry, "")).toList(), List.of());
  }

  private int insert(Sql sql, List<EndedJob> jobs, List<TokenTime> times)
      throws SQLException, IOException {
    for (EndedJob job : jobs) {
      sql.afterCommit(() -> listener.accept(job.entry()));
      HistoryTable.insert(sql, job.entry(), !job.log().isEmpty());
      if (!job.log().isEmpty()) {
        LogTable.insert(sql, job, keep.logBytes);
      }
    }
    for (TokenTime time : times) {
      UsageTable.add(sql, time);
    }
    // The ends of batch jobs come one by one, and a commit has fewer of them than a step deletes.
    if (jobs.size() == 1 && !sql.isFirstFor("expiring history")) {
      return 0;
    }
    LogTable.expire(sql, logsSinceMillis(), LOG_EXPIRY_STEP);
    UsageTable.expire(sql, entriesSinceMillis());
    return HistoryTable.expire(sql, entriesSinceMillis(), jobs.size() + EXPIRY_STEP);
  }

  private long entriesSinceMillis() {
    return System.currentTimeMillis() - keep.entries.toMillis();
  }

  private long logsSinceMillis() {
    return Math.max(entriesSinceMillis(), System.currentTimeMillis() - keep.logs.toMillis());
  }

  /** Everybody's latest entries, newest first. */
  public List<HistoryRow> find(HistoryFilter filter, int limit) {
    return find(new HistoryTable.Listing(filter, Optional.empty(), Place.END, limit)).stream()
        .map(PlacedRow::row)
        .toList();
  }

  List<PlacedRow> find(HistoryTable.Listing listing) {
    write(List.of());
    return read(sql -> HistoryTable.find(sql, listing, logsSinceMillis()), List.of());
  }

  Optional<String> log(String job, Optional<Caller> owner) {
    write(List.of());
    return read(sql -> LogTable.find(sql, job, owner, logsSinceMillis()), Optional.empty());
  }

  /** The sums by user up to now, for a filter's user, status and times. */
  List<Usage> usage(HistoryFilter filter, Optional<Caller> owner) {
    flush();
    return usage(
        new UsageTable.Whose(filter.user(), owner, filter.status()),
        filter.sinceMillis(),
        filter.untilMillis());
  }

  /** The sums by user, as of the last {@link #flush}. */
  List<Usage> usage(UsageTable.Whose whose, long sinceMillis, long untilMillis) {
    return read(sql -> UsageTable.sum(sql, whose, sinceMillis, untilMillis), List.of());
  }

  private <T> T read(Database.Work<T> work, T withoutStore) {
    return database.exists() ? database.read(work) : withoutStore;
  }

  @Override
  public void close() {
    flush();
  }
}
