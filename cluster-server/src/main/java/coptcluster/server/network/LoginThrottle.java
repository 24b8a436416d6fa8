package coptcluster.server.network;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Slows guessing. After a few failures, the tries of an address are checked one after another with
 * a pause before each, so that neither many connections nor hanging up early gains anything.
 */
public final class LoginThrottle {
  static final int FREE_FAILURES = 3;
  static final long FIRST_PAUSE_MILLIS = 250;
  static final long LONGEST_PAUSE_MILLIS = 2_000;
  static final long LONGEST_WAIT_MILLIS = 4_000;
  static final long MEMORY_MILLIS = 600_000;
  static final int MAX_TRACKED = 10_000;

  /** Knowing one secret must not wipe out the failures at another, so each is counted apart. */
  public record Attempts(InetAddress address, String target) {}

  private record History(int failures, long failedAtMillis, long lastTurnMillis) {}

  private final LongSupplier clockMillis;

  @GuardedBy("this")
  private final Map<Attempts, History> histories = new LinkedHashMap<>();

  public LoginThrottle(LongSupplier clockMillis) {
    this.clockMillis = clockMillis;
  }

  /** How long the next try must wait before it is checked. Refuses it if too many wait already. */
  public synchronized long takeTurn(Attempts attempts) {
    History history = recent(attempts);
    if (history.failures < FREE_FAILURES) {
      return 0;
    }
    long now = clockMillis.getAsLong();
    long pause = FIRST_PAUSE_MILLIS << Math.min(16, history.failures - FREE_FAILURES);
    long turn = Math.max(now, history.lastTurnMillis) + Math.min(pause, LONGEST_PAUSE_MILLIS);
    if (turn - now > LONGEST_WAIT_MILLIS) {
      // Clients retry after this code, as the one with the right password should.
      throw new Refusal(
          ErrorCode.TOO_MANY_CONNECTIONS,
          "too many failed logins from "
              + attempts.address.getHostAddress()
              + "; try again in a few seconds");
    }
    histories.put(attempts, new History(history.failures, history.failedAtMillis, turn));
    return turn - now;
  }

  public synchronized void report(Attempts attempts, boolean succeeded) {
    History history = recent(attempts);
    histories.remove(attempts);
    if (!succeeded) {
      histories.put(
          attempts,
          new History(history.failures + 1, clockMillis.getAsLong(), history.lastTurnMillis));
    }
    if (histories.size() > MAX_TRACKED) {
      histories.remove(histories.keySet().iterator().next());
    }
  }

  @GuardedBy("this")
  private History recent(Attempts attempts) {
    History history = histories.get(attempts);
    return history == null || clockMillis.getAsLong() - history.failedAtMillis > MEMORY_MILLIS
        ? new History(0, 0, Long.MIN_VALUE)
        : history;
  }
}
