package coptcluster.session;

import coptcluster.link.Dialler;
import coptcluster.model.Refusal;
import java.io.IOException;
import java.time.Duration;

/**
 * What to do while a session's link is lost. Policy alone: times are passed in, in milliseconds.
 *
 * @param mayMove whether a new session will do
 */
record ReconnectPolicy(boolean mayMove, Duration reconnectTime, Duration waitTime) {
  /**
   * A node keeps a session whose connection closed for this long, so a port gets as long to open.
   */
  private static final long CLOSED_PORT_MILLIS = 3_000;

  /** How long a node that does not answer may still be alive, before its work is started again. */
  static final long SILENT_NODE_MILLIS = 20_000;

  private static final long EARLY_PAUSE_MILLIS = 200;
  private static final long LATE_PAUSE_MILLIS = 1_000;

  /** What the last try to resume the session met. */
  enum Node {
    /** It may be alive, behind a network that is down. */
    SILENT,
    /** Nothing listens on its port, or soon nothing will. A stored result outlives that. */
    CLOSED,
    /** It has said that the session is over. */
    GONE;

    /** What a failed try tells. */
    static Node after(Exception failure) {
      if (failure instanceof Refusal refusal) {
        return switch (refusal.code()) {
          case TOO_MANY_CONNECTIONS, CONNECTION_LOST -> SILENT;
          case SHUTTING_DOWN -> CLOSED;
          default -> GONE;
        };
      }
      return failure instanceof IOException failed && Dialler.isRefusedPort(failed)
          ? CLOSED
          : SILENT;
    }
  }

  /** Whether to ask the servers for a new session, so long after the loss. */
  boolean asksOthers(Node node, long millis) {
    return mayMove && (node != Node.SILENT || millis > SILENT_NODE_MILLIS);
  }

  /** How long to try before giving up. */
  long patienceMillis(Node node) {
    long least = node == Node.SILENT ? 0 : CLOSED_PORT_MILLIS;
    if (mayMove) {
      return Math.max(least, Math.max(reconnectTime.toMillis(), waitTime.toMillis()));
    }
    return switch (node) {
      case SILENT -> reconnectTime.toMillis();
      case CLOSED -> CLOSED_PORT_MILLIS;
      case GONE -> 0;
    };
  }

  long pauseMillis(long millis) {
    return millis < CLOSED_PORT_MILLIS ? EARLY_PAUSE_MILLIS : LATE_PAUSE_MILLIS;
  }
}
