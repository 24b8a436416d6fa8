package coptcluster.server.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.config.Folders;
import coptcluster.settings.Failures;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteJDBCLoader;

/**
 * The node's SQLite database, which is not loaded before its first use. One thread writes, and all
 * writes that are waiting share a commit, so that a thousand of them cost few flushes of the disk.
 */
public final class Database implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final int MAX_GROUP = 512;
  private static final int IDLE_READERS = 2;

  /** How long a write waits for others to share its commit, if it need not be made at once. */
  private static final long GATHER_MILLIS = 50;

  /** So many writes in one commit are a stream, whose next commit is larger after a pause. */
  private static final int STREAM_WRITES = 8;

  private static final long STREAM_PAUSE_MILLIS = 15;

  /** How soon a write is committed. */
  public enum Pace {
    AT_ONCE,
    /** With the next commit, or after a moment. For writes of which many more are coming. */
    GATHERED
  }

  /** Work on a connection. A write may throw a {@link Refusal} only before it changes anything. */
  @FunctionalInterface
  public interface Work<T> {
    T run(Sql sql) throws SQLException, IOException;
  }

  private record Write<T>(Work<T> work, CompletableFuture<T> result) {
    /** Returns what tells the writer of the outcome, for after the commit. */
    Runnable run(Sql sql) throws SQLException, IOException {
      try {
        T value = work.run(sql);
        return () -> result.complete(value);
      } catch (Refusal refusal) {
        return () -> result.completeExceptionally(refusal);
      }
    }
  }

  private final Path folder;
  private final BlockingQueue<Write<?>> writes = new LinkedBlockingQueue<>();
  private final BlockingQueue<Sql> readers = new ArrayBlockingQueue<>(IDLE_READERS);
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("store", true));
  private final AtomicBoolean gathering = new AtomicBoolean();
  private @Nullable Sql writer;

  @GuardedBy("this")
  private boolean prepared;

  private boolean failing;

  public Database(Path folder) {
    this.folder = folder;
  }

  public Path folder() {
    return folder;
  }

  /** Whether anything was ever stored. Asking does not load SQLite. */
  public boolean exists() {
    return Files.exists(file());
  }

  private Path file() {
    return folder.resolve("jobs.db");
  }

  /**
   * Queues a write, without blocking. Writes run in order. The result is completed, on the writing
   * thread, once the change is on disk, or else with a {@link Refusal}.
   */
  public <T> CompletableFuture<T> write(Work<T> work) {
    return write(Pace.AT_ONCE, work);
  }

  public <T> CompletableFuture<T> write(Pace pace, Work<T> work) {
    Write<T> write = new Write<>(work, new CompletableFuture<>());
    writes.add(write);
    try {
      if (pace == Pace.AT_ONCE || thread.isShutdown()) {
        thread.execute(this::commitAll);
      } else if (!gathering.getAndSet(true)) {
        var unused = thread.schedule(this::commitGathered, GATHER_MILLIS, MILLISECONDS);
      }
    } catch (RejectedExecutionException e) {
      writes.remove(write);
      write.result.completeExceptionally(
          new Refusal(ErrorCode.SHUTTING_DOWN, "the server is shutting down"));
    }
    return write.result;
  }

  /** Waits for a result, and throws its {@link Refusal} as it is. */
  public static <T> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Reads what has been committed, on the caller's thread. */
  public <T> T read(Work<T> work) {
    Sql sql = readers.poll();
    boolean kept = false;
    try {
      sql = sql != null ? sql : connect();
      T value = work.run(sql);
      kept = readers.offer(sql);
      return value;
    } catch (SQLException | IOException e) {
      throw failure("read", e);
    } finally {
      if (sql != null && !kept) {
        sql.close();
      }
    }
  }

  private void commitGathered() {
    gathering.set(false);
    commitAll();
  }

  private void commitAll() {
    while (!writes.isEmpty()) {
      List<Write<?>> group = new ArrayList<>();
      writes.drainTo(group, MAX_GROUP);
      commit(group);
      if (group.size() >= STREAM_WRITES && group.size() < MAX_GROUP) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(STREAM_PAUSE_MILLIS));
      }
    }
  }

  private void commit(List<Write<?>> group) {
    List<Runnable> answers = new ArrayList<>();
    try {
      Sql sql = writer != null ? writer : connect();
      writer = sql;
      sql.script("BEGIN IMMEDIATE");
      for (Write<?> write : group) {
        answers.add(write.run(sql));
      }
      sql.commit();
    } catch (SQLException | IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
      closeWriter();
      Refusal refusal = e instanceof Refusal known ? known : failure("write to", e);
      if (!failing) {
        LOG.error("{}", refusal.getMessage().replace("\n", "; "));
      }
      failing = true;
      group.forEach(write -> write.result.completeExceptionally(refusal));
      return;
    }
    failing = false;
    answers.forEach(Runnable::run);
  }

  private static Refusal failure(String verb, Throwable cause) {
    String why =
        cause instanceof IOException failed ? Failures.describe(failed) : cause.getMessage();
    return new Refusal(
        ErrorCode.STORAGE,
        "the server cannot "
            + verb
            + " its job store: "
            + why
            + "\nits administrator should check the disk of [Main] DataFolder",
        cause);
  }

  private synchronized Sql connect() throws SQLException, IOException {
    if (!prepared) {
      prepareFolder();
      loadDriver();
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(10_000);
    config.setGetGeneratedKeys(false);
    Connection connection = config.createConnection("jdbc:sqlite:" + file().toUri());
    Sql sql = new Sql(connection);
    try {
      SearchText.register(connection);
      // With fullfsync, macOS too waits until the disk has the data.
      sql.script(
          "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 8388608");
      if (!prepared) {
        sql.script("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL");
        Schema.migrate(sql, Schema.STEPS);
        prepared = true;
      }
      return sql;
    } catch (SQLException | RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  private void prepareFolder() throws IOException {
    Folders.createPrivate(Folders.createLasting(folder));
    // The driver unpacks its library at each start, and a killed daemon would leave it behind.
    Path unpacked = folder.resolve("native");
    Folders.discard(unpacked);
    System.getProperties()
        .putIfAbsent("org.sqlite.tmpdir", Files.createDirectories(unpacked).toString());
  }

  /** Left to itself the driver would remember a failure, though a full disk can be mended. */
  private static void loadDriver() throws IOException {
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      throw new IOException(
          "SQLite cannot be unpacked and loaded there; the disk may be full, or mounted noexec", e);
    }
  }

  private void closeWriter() {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }

  /** Commits what is waiting. */
  @Override
  public void close() {
    for (Sql reader = readers.poll(); reader != null; reader = readers.poll()) {
      reader.close();
    }
    thread.shutdown();
    try {
      if (thread.awaitTermination(15, SECONDS)) {
        closeWriter();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
