package coptcluster.server.reservations;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toSet;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.access.login.KeyRing;
import coptcluster.server.access.login.StoredKey;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the scheduler the stored reservations and the names that have keys, and stores each change.
 */
public final class ReservationKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReservationKeeper.class);
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(30);

  private final ReservationFile file;
  private final Routine retries;
  private volatile ReservationBook latest;

  @GuardedBy("this")
  private ReservationBook stored;

  /** Make it before any request or link. */
  public ReservationKeeper(Path dataFolder, TokenDesk desk, KeyRing keys, Executor blocking) {
    file = new ReservationFile(dataFolder);
    ReservationBook earlier = file.read();
    stored = earlier;
    latest = earlier;
    desk.onOtherEffects(
        effect -> {
          if (effect instanceof Effect.SaveReservations save) {
            latest = save.book();
            blocking.execute(this::storeOrLog);
          }
        });
    desk.execute(scheduler -> scheduler.recallReservations(earlier));
    Runnable tellKeys =
        () ->
            desk.execute(
                scheduler ->
                    scheduler.setKeyedNames(
                        keys.keys().stream().map(StoredKey::user).collect(toSet())));
    keys.onChange(tellKeys);
    tellKeys.run();
    retries = Routine.start("reservations", RETRY_PAUSE, RETRY_PAUSE, this::storeOrLog);
  }

  /**
   * Writes the book as it is now, even if the file has it already.
   *
   * @throws Refusal if the file cannot be written
   */
  synchronized void store() {
    ReservationBook book = latest;
    try {
      file.write(book);
    } catch (IOException e) {
      throw new Refusal(ErrorCode.STORAGE, "cannot write " + file + ": " + Failures.describe(e), e);
    }
    stored = book;
    notifyAll();
  }

  /** Returns once every change so far is on disk, or throws like {@link #store}. */
  synchronized void storeChanges() {
    if (!stored.equals(latest)) {
      store();
    }
  }

  private void storeOrLog() {
    try {
      storeChanges();
    } catch (Refusal refusal) {
      LOG.error(
          "{}; a restart would lose the last changes to the reservations", refusal.getMessage());
    }
  }

  /**
   * Waits for a book that is on its way from the parent, and says whether it is on disk in time.
   */
  synchronized boolean awaitStored(Predicate<ReservationBook> wanted, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      for (long left = patience.toNanos();
          left > 0 && !wanted.test(stored);
          left = deadline - System.nanoTime()) {
        NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return wanted.test(stored);
  }

  @Override
  public void close() {
    retries.close();
    storeOrLog();
  }
}
