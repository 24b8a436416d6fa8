package coptcluster.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import coptcluster.link.Clock;
import coptcluster.link.Dialler;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.session.ReconnectPolicy.Node;
import java.io.IOException;
import java.time.Duration;

/**
 * Ends a session that its client has left while the node was out of reach, and keeps trying in the
 * background. A node that was only cut off takes the client for asleep, and would keep a token and
 * a core busy for hours.
 */
final class AbandonedSession {
  private static final long FIRST_PAUSE_MILLIS = 1_000;
  private static final long LONGEST_PAUSE_MILLIS = 30_000;

  /** A port that is closed for this long has no daemon behind it, and so no job. */
  private static final long CLOSED_PORT_MILLIS = 20_000;

  /** A server's default {@code OrphanLimit}, after which it has stopped the solve by itself. */
  private static final long PATIENCE_MILLIS = Duration.ofHours(12).toMillis();

  private final NodeSession left;
  private final Dialler dialler;
  private final Clock clock;
  private final long sinceMillis;
  private volatile boolean mayLive = true;

  private AbandonedSession(NodeSession left, Dialler dialler, Clock clock) {
    this.left = left;
    this.dialler = dialler;
    this.clock = clock;
    sinceMillis = clock.millis();
  }

  @CanIgnoreReturnValue
  static AbandonedSession end(NodeSession left, Dialler dialler, Clock clock) {
    AbandonedSession session = new AbandonedSession(left, dialler, clock);
    session.tryAfter(FIRST_PAUSE_MILLIS, clock.millis());
    return session;
  }

  /** {@code openMillis} is when a try last met anything but a closed port. */
  private void tryAfter(long pauseMillis, long openMillis) {
    clock.later(
        pauseMillis,
        () -> {
          Node node = tryOnce();
          long now = clock.millis();
          long lastOpen = node == Node.CLOSED ? openMillis : now;
          mayLive =
              node != Node.GONE
                  && now - lastOpen < CLOSED_PORT_MILLIS
                  && now - sinceMillis < PATIENCE_MILLIS;
          if (mayLive) {
            tryAfter(Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS), lastOpen);
          }
        });
  }

  private Node tryOnce() {
    try {
      return left.resume(dialler).leave() ? Node.GONE : Node.SILENT;
    } catch (IOException | Refusal e) {
      return Node.after(e);
    }
  }

  boolean mayLive() {
    return mayLive;
  }

  Wire.ResumeSession proof() {
    return left.proof();
  }
}
