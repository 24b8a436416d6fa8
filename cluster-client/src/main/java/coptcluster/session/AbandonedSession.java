package coptcluster.session;

import coptcluster.link.Clock;
import coptcluster.link.Dialler;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.time.Duration;

/**
 * Ends a session whose client has moved on while its node was out of reach. If the node was only
 * cut off, it takes the client for asleep, and would keep a token and a core busy for hours.
 */
final class AbandonedSession {
  private static final long FIRST_PAUSE_MILLIS = 1_000;
  private static final long LONGEST_PAUSE_MILLIS = 30_000;

  /** A server's default {@code OrphanLimit}, after which it has stopped the solve by itself. */
  private static final long PATIENCE_MILLIS = Duration.ofHours(12).toMillis();

  private final NodeSession abandoned;
  private final Dialler dialler;
  private final Clock clock;
  private final long sinceMillis;

  private AbandonedSession(NodeSession abandoned, Dialler dialler, Clock clock) {
    this.abandoned = abandoned;
    this.dialler = dialler;
    this.clock = clock;
    sinceMillis = clock.millis();
  }

  /** Has the tree try through the successor's node, and tries in the background too. */
  static void end(NodeSession abandoned, NodeSession successor, Dialler dialler, Clock clock) {
    successor
        .link()
        .send(Messages.frame(0).setDrop(Wire.Drop.newBuilder().addAbandoned(abandoned.proof())));
    new AbandonedSession(abandoned, dialler, clock).tryAfter(FIRST_PAUSE_MILLIS, clock.millis());
  }

  /** {@code lastHopeMillis} is when a try last met anything but a closed port. */
  private void tryAfter(long pauseMillis, long lastHopeMillis) {
    if (clock.millis() - sinceMillis < PATIENCE_MILLIS
        && clock.millis() - lastHopeMillis < ReconnectPolicy.SILENT_NODE_MILLIS) {
      clock.later(
          pauseMillis,
          () -> {
            ReconnectPolicy.Node node = tryOnce();
            if (node != ReconnectPolicy.Node.GONE) {
              tryAfter(
                  Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS),
                  node == ReconnectPolicy.Node.CLOSED ? lastHopeMillis : clock.millis());
            }
          });
    }
  }

  private ReconnectPolicy.Node tryOnce() {
    try {
      NodeSession resumed = abandoned.resume(dialler);
      resumed.leave();
      return resumed.link().dismissal().isPresent()
          ? ReconnectPolicy.Node.GONE
          : ReconnectPolicy.Node.SILENT;
    } catch (IOException | Refusal e) {
      return ReconnectPolicy.Node.after(e);
    }
  }
}
