package coptcluster.server.tree;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.Refusal;
import coptcluster.settings.Failures;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a link to the parent up, on a thread of its own, with growing pauses between tries. */
final class ParentKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ParentKeeper.class);
  private static final long FIRST_PAUSE_MILLIS = 200;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  /** Makes a link. */
  interface Dialler {
    Uplink dial(ServerAddress parent) throws IOException;
  }

  /** Uses a link until it fails. */
  interface User {
    void use(Uplink link) throws IOException;
  }

  private final Dialler dialler;
  private final User user;

  @GuardedBy("this")
  private @Nullable ServerAddress parent;

  @GuardedBy("this")
  private @Nullable Uplink link;

  @GuardedBy("this")
  private @Nullable Thread thread;

  @GuardedBy("this")
  private String fault = "";

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private Instant since = Instant.now();

  ParentKeeper(Dialler dialler, User user) {
    this.dialler = dialler;
    this.user = user;
  }

  /** From now on this is the parent, or there is none. {@code made} is a link to it, if any. */
  synchronized void keep(@Nullable ServerAddress next, @Nullable Uplink made) {
    if (link != null) {
      link.leave(!closed);
    }
    since = Instant.now();
    parent = next;
    link = made;
    fault = "";
    if (thread == null && next != null) {
      thread = new Thread(this::run, "parent");
      thread.setDaemon(true);
      thread.start();
    }
    notifyAll();
  }

  private void run() {
    long pause = 0;
    try {
      for (ServerAddress address = await(pause); address != null; address = await(pause)) {
        long start = System.nanoTime();
        connectAndUse(address);
        boolean lasted = System.nanoTime() - start > MILLISECONDS.toNanos(2 * LONGEST_PAUSE_MILLIS);
        pause =
            lasted
                ? FIRST_PAUSE_MILLIS
                : Math.min(LONGEST_PAUSE_MILLIS, Math.max(FIRST_PAUSE_MILLIS, pause * 2));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The parent to try after a pause, or null once closed. */
  private synchronized @Nullable ServerAddress await(long pauseMillis) throws InterruptedException {
    // Children that lost their parent together should not all come back in the same instant.
    long end =
        System.nanoTime()
            + (long)
                (MILLISECONDS.toNanos(pauseMillis)
                    * (0.5 + ThreadLocalRandom.current().nextDouble(0.5)));
    while (!closed && link == null && (parent == null || System.nanoTime() < end)) {
      wait(parent == null ? 0 : Math.max(1, NANOSECONDS.toMillis(end - System.nanoTime())));
    }
    return closed ? null : parent;
  }

  private void connectAndUse(ServerAddress address) {
    Uplink used = null;
    try {
      used = current();
      used = used != null ? used : adopt(address, dialler.dial(address));
      if (used != null) {
        LOG.info("[NODE] linked to parent {}", used.parent().address());
        user.use(used);
      }
    } catch (IOException e) {
      noteFault(address, used, Failures.describe(e));
    } catch (Refusal refusal) {
      noteFault(address, used, refusal.getMessage().replace("\n", "; "));
    } catch (RuntimeException e) {
      LOG.error("internal error on the link to the parent: {}", e.toString(), e);
      noteFault(address, used, "see the log");
    }
  }

  /** Null if the parent was changed while this link was being made. */
  private synchronized @Nullable Uplink adopt(ServerAddress address, Uplink made) {
    if (link != null || !address.equals(parent)) {
      made.close();
      return null;
    }
    link = made;
    since = Instant.now();
    fault = "";
    return made;
  }

  private synchronized void noteFault(
      ServerAddress address, @Nullable Uplink failed, String cause) {
    if (failed != null) {
      failed.close();
      if (failed.equals(link)) {
        link = null;
        since = Instant.now();
      }
    }
    if (link == null && address.equals(parent) && !cause.equals(fault)) {
      fault = cause;
      LOG.warn(
          "[NODE] no link to parent {}: {}; serving without it, and trying again", address, cause);
    }
  }

  synchronized @Nullable Uplink current() {
    return link;
  }

  synchronized Optional<ServerAddress> parent() {
    return Optional.ofNullable(parent);
  }

  synchronized Optional<ParentLink> describe() {
    String reason = link != null ? null : fault.isEmpty() ? "no link has been made yet" : fault;
    String time = since.truncatedTo(ChronoUnit.SECONDS).toString();
    return parent()
        .map(address -> new ParentLink(address.toString(), reason == null, time, reason));
  }

  /** Why there is no link to the parent; empty if there is one, or no try has failed yet. */
  synchronized String fault() {
    return fault;
  }

  @Override
  public synchronized void close() {
    closed = true;
    keep(null, null);
  }
}
