package coptcluster.server.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the store follow the results that wait in memory. Clients are only ever served from memory,
 * so a failing disk costs nothing until a restart, and nobody else waits for the disk.
 */
final class ResultKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(ResultKeeper.class);
  private static final long RETRY_MILLIS = 10_000;

  private final ResultStore store;
  private final LongSupplier clockMillis;

  /** By session. */
  @GuardedBy("this")
  private final Map<String, WaitingResult> stored = new HashMap<>();

  /** When each result that the store has refused began to wait. */
  @GuardedBy("this")
  private final Map<WaitingResult, Instant> refused = new HashMap<>();

  @GuardedBy("this")
  private long retryMillis;

  @GuardedBy("this")
  private boolean deletionFailed;

  ResultKeeper(ResultStore store, LongSupplier clockMillis) {
    this.store = store;
    this.clockMillis = clockMillis;
    retryMillis = clockMillis.getAsLong();
  }

  /** What an earlier start has left, oldest first. */
  synchronized List<ResultStore.Stored> restore(Duration keep) {
    try {
      List<ResultStore.Stored> all = store.load(Instant.now().minus(keep));
      all.forEach(each -> stored.put(each.result().session().id(), each.result()));
      return all;
    } catch (RuntimeException | LinkageError e) {
      LOG.error(
          "no waiting result can be read back: {}",
          String.valueOf(e.getMessage()).replace("\n", "; "));
      return List.of();
    }
  }

  /**
   * Stores what is new and deletes what has gone. What failed is tried again only now and then.
   *
   * @param waiting asked under the lock, so that an older list cannot undo a newer one
   */
  synchronized void update(Supplier<List<WaitingResult>> waiting) {
    boolean retry = clockMillis.getAsLong() >= retryMillis;
    List<WaitingResult> results = waiting.get();
    refused.keySet().retainAll(Set.copyOf(results));
    Set<String> gone = new HashSet<>(stored.keySet());
    results.forEach(result -> gone.remove(result.session().id()));
    if (!gone.isEmpty() && (retry || !deletionFailed)) {
      delete(gone);
    }
    for (WaitingResult result : results) {
      if (!result.equals(stored.get(result.session().id()))
          && (retry || !refused.containsKey(result))) {
        put(result);
      }
    }
    if (retry) {
      retryMillis = clockMillis.getAsLong() + RETRY_MILLIS;
    }
  }

  /** Like {@link #update}, but tries everything now. Returns how many results are not on disk. */
  synchronized int flush(Supplier<List<WaitingResult>> waiting) {
    retryMillis = clockMillis.getAsLong();
    update(waiting);
    return refused.size();
  }

  @GuardedBy("this")
  private void delete(Set<String> sessionIds) {
    try {
      store.delete(sessionIds);
      stored.keySet().removeAll(sessionIds);
      deletionFailed = false;
    } catch (Refusal refusal) {
      deletionFailed = true; // The database has logged it.
    }
  }

  @GuardedBy("this")
  private void put(WaitingResult result) {
    Instant since = refused.getOrDefault(result, Instant.now());
    try {
      store.put(result, since);
      stored.put(result.session().id(), result);
      refused.remove(result);
      LOG.info("the result of job {} waits for its client in the store", result.job().id());
    } catch (Refusal refusal) {
      if (refused.put(result, since) == null) {
        LOG.warn(
            "the result of job {} waits for its client, but would not outlive a restart: {}",
            result.job().id(),
            refusal.getMessage().replace("\n", "; "));
      }
    }
  }
}
